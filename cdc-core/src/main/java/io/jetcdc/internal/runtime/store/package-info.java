/** Notes between the processors of a source, and users' requests to it, kept in an IMap. */
@NullMarked
package io.jetcdc.internal.runtime.store;

import org.jspecify.annotations.NullMarked;
