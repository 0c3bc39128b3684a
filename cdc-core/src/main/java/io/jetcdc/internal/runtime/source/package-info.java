/** The one source processor, which runs a capture on a thread of its own. */
@NullMarked
package io.jetcdc.internal.runtime.source;

import org.jspecify.annotations.NullMarked;
