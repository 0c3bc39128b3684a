/** Debezium's property keys, as settings of the builders. */
@NullMarked
package io.jetcdc.internal.spi.properties;

import org.jspecify.annotations.NullMarked;
