/** The mappings through which Hazelcast's SQL sees the maps. */
@NullMarked
package io.jetcdc.cache.internal.sql;

import org.jspecify.annotations.NullMarked;
