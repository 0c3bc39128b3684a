/** Sources described by a URL, for the command line and for change logs. */
@NullMarked
package io.jetcdc.internal.spi.url;

import org.jspecify.annotations.NullMarked;
