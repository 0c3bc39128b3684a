/** Debezium's envelope and types, as Kafka Connect's converters write them. */
@NullMarked
package io.jetcdc.kafka.internal.debezium;

import org.jspecify.annotations.NullMarked;
