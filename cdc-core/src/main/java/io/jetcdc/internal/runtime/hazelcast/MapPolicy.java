package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.client.impl.clientside.HazelcastClientProxy;
import com.hazelcast.client.impl.protocol.codec.MCGetMapConfigCodec;
import com.hazelcast.client.impl.spi.impl.ClientInvocation;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.MapConfig;
import com.hazelcast.core.HazelcastInstance;
import java.util.UUID;

/**
 * What a map's configuration means for a copy of a table.
 *
 * @param backups how many members can die together without loss; an asynchronous backup may lack the last writes
 * @param shedding the setting by which the map drops entries, or empty
 */
public record MapPolicy(int backups, String shedding) {
    public static MapPolicy of(HazelcastInstance instance, String mapName) {
        if (!(instance instanceof HazelcastClientProxy proxy)) {
            MapConfig config = instance.getConfig().findMapConfig(mapName);
            return of(
                    config.getBackupCount(),
                    config.getTimeToLiveSeconds(),
                    config.getMaxIdleSeconds(),
                    config.getEvictionConfig().getEvictionPolicy());
        }
        // A client can read a map's configuration only as Management Center does.
        UUID member = instance.getCluster().getMembers().iterator().next().getUuid();
        var config = MCGetMapConfigCodec.decodeResponse(
                new ClientInvocation(proxy.client, MCGetMapConfigCodec.encodeRequest(mapName), mapName, member)
                        .invoke()
                        .joinInternal());
        return of(
                config.backupCount,
                config.timeToLiveSeconds,
                config.maxIdleSeconds,
                EvictionPolicy.getById(config.evictionPolicy));
    }

    private static MapPolicy of(int backups, int timeToLive, int maxIdle, EvictionPolicy eviction) {
        String shedding = timeToLive > 0 && timeToLive < Integer.MAX_VALUE
                ? "time-to-live-seconds"
                : maxIdle > 0 && maxIdle < Integer.MAX_VALUE
                        ? "max-idle-seconds"
                        : eviction != EvictionPolicy.NONE ? "an eviction policy" : "";
        return new MapPolicy(backups, shedding);
    }
}
