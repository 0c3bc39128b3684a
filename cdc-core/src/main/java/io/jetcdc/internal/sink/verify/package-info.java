/** Compares an IMap with the database while both change. */
@NullMarked
package io.jetcdc.internal.sink.verify;

import org.jspecify.annotations.NullMarked;
