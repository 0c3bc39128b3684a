/** Runs the files of edge cases, in which SQL stands beside the server's own answers. */
@NullMarked
package io.jetcdc.testkit.contract.cases;

import org.jspecify.annotations.NullMarked;
