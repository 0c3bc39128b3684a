/** The implementation of change records. */
@NullMarked
package io.jetcdc.internal.model.record;

import org.jspecify.annotations.NullMarked;
