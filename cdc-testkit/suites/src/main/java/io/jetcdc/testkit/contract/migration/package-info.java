/** Random migrations between random writes, after each of which a map must equal {@code SELECT}. */
@NullMarked
package io.jetcdc.testkit.contract.migration;

import org.jspecify.annotations.NullMarked;
