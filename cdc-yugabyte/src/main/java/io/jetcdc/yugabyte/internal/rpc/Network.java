package io.jetcdc.yugabyte.internal.rpc;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a cluster.
 *
 * @param tabletServers used in place of the addresses that the masters give, unless empty
 */
public record Network(
        List<Endpoint> masters,
        List<Endpoint> tabletServers,
        @Nullable RpcTls tls,
        Duration timeout) implements Serializable {}
