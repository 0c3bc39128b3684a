/** The one factory of sources. The packages below are described in docs/architecture.md. */
@NullMarked
package io.jetcdc.internal;

import org.jspecify.annotations.NullMarked;
