/** What request tags must do on every database that has them. */
@NullMarked
package io.jetcdc.testkit.contract.request;

import org.jspecify.annotations.NullMarked;
