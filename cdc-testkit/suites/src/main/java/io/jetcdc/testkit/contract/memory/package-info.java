/** Runs jobs on far more data than fits their heap. */
@NullMarked
package io.jetcdc.testkit.contract.memory;

import org.jspecify.annotations.NullMarked;
