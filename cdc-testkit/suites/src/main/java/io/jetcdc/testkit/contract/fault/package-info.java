/** Faults, struck at each phase of a job whose output is checked. */
@NullMarked
package io.jetcdc.testkit.contract.fault;

import org.jspecify.annotations.NullMarked;
