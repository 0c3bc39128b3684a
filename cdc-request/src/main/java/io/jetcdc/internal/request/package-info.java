/** The application's side of request tags. It uses nothing but the JDK. */
@NullMarked
package io.jetcdc.internal.request;

import org.jspecify.annotations.NullMarked;
