/** What befalls a map and its job in production, after which the map must equal its tables again. */
@NullMarked
package io.jetcdc.testkit.contract.healing;

import org.jspecify.annotations.NullMarked;
