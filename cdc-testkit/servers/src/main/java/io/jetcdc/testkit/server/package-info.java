/** Real database servers, a faulty network and Hazelcast clusters, all on loopback. */
@NullMarked
package io.jetcdc.testkit.server;

import org.jspecify.annotations.NullMarked;
