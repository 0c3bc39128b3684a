package io.jetcdc.cli.internal;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.runtime.cluster.Loopback;
import picocli.CommandLine.Option;

/** The option of every command that works on a running cluster. Use it as a {@code @Mixin}. */
public final class ClusterOptions {

    static final int DEFAULT_PORT = 5701;

    @Option(
            names = "--cluster",
            paramLabel = "[NAME@]HOST:PORT",
            description = "The cluster, with commas between members (default: ${DEFAULT-VALUE}).")
    private String cluster = ClusterAddress.DEFAULT_NAME + "@" + Loopback.ADDRESS + ":" + DEFAULT_PORT;

    /** Connects a client, which the caller shuts down. */
    public HazelcastInstance connect() {
        ClientConfig config = ClusterAddress.clientConfig(cluster);
        try {
            return HazelcastClient.newHazelcastClient(config);
        } catch (IllegalStateException e) {
            throw new CdcException(
                    "No cluster named '" + config.getClusterName() + "' answers at "
                            + String.join(", ", config.getNetworkConfig().getAddresses())
                            + ". Start one with 'jet-cdc member', or name yours with --cluster NAME@HOST:PORT",
                    e);
        }
    }
}
