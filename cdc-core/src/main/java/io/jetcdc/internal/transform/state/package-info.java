/** Every row of some tables, in the heap of the members, with checkpoints that save only what has changed. */
@NullMarked
package io.jetcdc.internal.transform.state;

import org.jspecify.annotations.NullMarked;
