/** The behaviour that every source must show, and the tables, writers and checker that it is tested with. */
@NullMarked
package io.jetcdc.testkit.contract;

import org.jspecify.annotations.NullMarked;
