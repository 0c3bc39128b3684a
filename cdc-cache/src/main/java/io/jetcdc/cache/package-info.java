/** Tables, joins and aggregates in IMaps that stay equal to the database. Start with {@link io.jetcdc.cache.CdcCache}. */
@NullMarked
package io.jetcdc.cache;

import org.jspecify.annotations.NullMarked;
