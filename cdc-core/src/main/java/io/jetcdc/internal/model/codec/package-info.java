/** The binary form of values and schemas, shared by every stored format. */
@NullMarked
package io.jetcdc.internal.model.codec;

import org.jspecify.annotations.NullMarked;
