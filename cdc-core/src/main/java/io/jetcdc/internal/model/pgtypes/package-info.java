/** PostgreSQL's types and the parsers of their text output, shared by the databases that have them. */
@NullMarked
package io.jetcdc.internal.model.pgtypes;

import org.jspecify.annotations.NullMarked;
