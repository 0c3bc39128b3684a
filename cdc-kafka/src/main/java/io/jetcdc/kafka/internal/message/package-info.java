/** Reads a message of any format, and knows the headers that go with it. */
@NullMarked
package io.jetcdc.kafka.internal.message;

import org.jspecify.annotations.NullMarked;
