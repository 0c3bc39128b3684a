/** What a database's module and the Debezium engine know of each other. It names no class of Debezium. */
@NullMarked
package io.jetcdc.internal.spi.connector;

import org.jspecify.annotations.NullMarked;
