package io.jetcdc.internal.runtime.cluster;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import java.util.List;

/** The one place that switches off Hazelcast's multicast, cloud detection and phone-home. */
public final class Loopback {
    public static final String ADDRESS = "127.0.0.1";

    private Loopback() {}

    /**
     * Returns the configuration of a Jet member that listens on loopback only.
     *
     * @param port the port to listen on, or 0 for any free one
     * @param peers {@code host:port} of the members to join; empty for a member that stays alone
     */
    public static Config member(String clusterName, int port, List<String> peers) {
        Config config = new Config().setClusterName(clusterName);
        config.setProperty("hazelcast.phone.home.enabled", "false");
        config.setProperty("hazelcast.socket.bind.any", "false");
        config.setProperty("hazelcast.local.localAddress", ADDRESS);
        config.getJetConfig().setEnabled(true);
        NetworkConfig network = config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        network.getInterfaces().setEnabled(true).addInterface(ADDRESS);
        JoinConfig join = network.getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(!peers.isEmpty()).setMembers(peers);
        return config;
    }

    /** Returns the configuration of a client that tries the given {@code host:port} addresses and no others. */
    public static ClientConfig client(String clusterName, List<String> addresses) {
        ClientConfig config = new ClientConfig().setClusterName(clusterName);
        config.getNetworkConfig()
                .setAddresses(addresses)
                .getAutoDetectionConfig()
                .setEnabled(false);
        return config;
    }
}
