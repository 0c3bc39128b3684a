/** What a user has said of a cache, as values that travel with its job. */
@NullMarked
package io.jetcdc.cache.internal.spec;

import org.jspecify.annotations.NullMarked;
