/**
 * Rows as the user's objects. Inside this package a value that does not fit is any {@code RuntimeException} whose
 * message says why; {@code RowMapper} turns it into a {@code ParsingException}.
 */
@NullMarked
package io.jetcdc.internal.model.mapping;

import org.jspecify.annotations.NullMarked;
