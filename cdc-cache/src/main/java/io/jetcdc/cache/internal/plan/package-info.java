/** The joins and aggregates that views consist of, apart from Jet. */
@NullMarked
package io.jetcdc.cache.internal.plan;

import org.jspecify.annotations.NullMarked;
