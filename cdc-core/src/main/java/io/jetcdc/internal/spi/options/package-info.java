/** What the public builders collect, kept here so that they need no protected members. */
@NullMarked
package io.jetcdc.internal.spi.options;

import org.jspecify.annotations.NullMarked;
