/** Runs a Debezium connector's task as a capture. */
@NullMarked
package io.jetcdc.debezium.internal;

import org.jspecify.annotations.NullMarked;
