/** Every use of Hazelcast's internals, so that a new version of it is checked in one place. */
@NullMarked
package io.jetcdc.internal.runtime.hazelcast;

import org.jspecify.annotations.NullMarked;
