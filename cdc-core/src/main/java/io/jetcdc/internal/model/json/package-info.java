/** Rows and values as JSON, and JSON columns as trees. */
@NullMarked
package io.jetcdc.internal.model.json;

import org.jspecify.annotations.NullMarked;
