/** Compares topics with their tables. */
@NullMarked
package io.jetcdc.kafka.internal.verify;

import org.jspecify.annotations.NullMarked;
