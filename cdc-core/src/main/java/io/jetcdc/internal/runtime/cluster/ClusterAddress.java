package io.jetcdc.internal.runtime.cluster;

import com.hazelcast.client.config.ClientConfig;
import io.jetcdc.internal.spi.url.SourceUrl;
import java.util.Arrays;
import java.util.List;

/** A cluster as users write it: {@code [NAME@]HOST:PORT[,HOST:PORT...]}. */
public final class ClusterAddress {
    public static final String DEFAULT_NAME = "dev";
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    private ClusterAddress() {}

    /** Returns the configuration of a client that soon gives up, or throws {@link IllegalArgumentException}. */
    public static ClientConfig clientConfig(String cluster) {
        int at = cluster.lastIndexOf('@');
        List<String> addresses = Arrays.stream(cluster.substring(at + 1).split(",", -1))
                .map(address -> SourceUrl.Address.parse(address.strip()).toString())
                .toList();
        ClientConfig config = Loopback.client(at < 0 ? DEFAULT_NAME : cluster.substring(0, at), addresses);
        config.getConnectionStrategyConfig()
                .getConnectionRetryConfig()
                .setClusterConnectTimeoutMillis(CONNECT_TIMEOUT_MILLIS);
        return config;
    }
}
