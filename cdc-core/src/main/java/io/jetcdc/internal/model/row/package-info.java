/** Tables, columns and the Java types of their values. */
@NullMarked
package io.jetcdc.internal.model.row;

import org.jspecify.annotations.NullMarked;
