/** Definitions and jobs of managed change logs. */
@NullMarked
package io.jetcdc.changelog.internal;

import org.jspecify.annotations.NullMarked;
