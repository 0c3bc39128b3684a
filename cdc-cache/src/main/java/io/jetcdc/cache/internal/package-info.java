/** A cache's job: how it is put together, started, replaced, asked and verified. */
@NullMarked
package io.jetcdc.cache.internal;

import org.jspecify.annotations.NullMarked;
