/** Hazelcast configurations that stay on this machine. */
@NullMarked
package io.jetcdc.internal.runtime.cluster;

import org.jspecify.annotations.NullMarked;
