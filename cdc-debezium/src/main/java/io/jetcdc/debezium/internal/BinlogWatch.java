package io.jetcdc.debezium.internal;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a binlog connector has lost its server. The connector reports neither a connection that was closed in
 * good order, which shows in its MBean alone, nor one that has fallen silent.
 */
final class BinlogWatch {
    private static final long LOOK_EVERY_NANOS = Duration.ofMillis(250).toNanos();

    private final DebeziumSettings settings;
    private final String run;
    /** Whether silence means anything: the user may have spaced out the heartbeats. */
    private final boolean ownHeartbeats;

    private long heard = System.nanoTime();
    private long looked;
    private boolean wasConnected;

    BinlogWatch(DebeziumSettings settings, String run) {
        this.settings = settings;
        this.run = run;
        ownHeartbeats = !settings.properties().containsKey(DebeziumSettings.HEARTBEAT_INTERVAL)
                && !settings.properties().containsKey("connect.keep.alive.interval.ms");
    }

    /** Is called after each poll, and throws if the connection is lost. */
    void polled(boolean gotRecords, boolean streaming) {
        long now = System.nanoTime();
        if (gotRecords || !streaming) {
            heard = now;
        }
        if (OffsetDialect.of(settings) != OffsetDialect.BINLOG
                || !streaming
                || (wasConnected && now - looked < LOOK_EVERY_NANOS)) {
            return;
        }
        looked = now;
        Boolean connected = connected();
        boolean closed = Boolean.FALSE.equals(connected) && !settings.isOn("connect.keep.alive");
        wasConnected |= Boolean.TRUE.equals(connected);
        if (closed && wasConnected && now - heard > LOOK_EVERY_NANOS) {
            throw lost("closed the connection");
        }
        if ((ownHeartbeats || closed)
                && now - heard > settings.hooks().silenceLimit().toNanos()) {
            throw lost("fallen silent");
        }
    }

    private @Nullable Boolean connected() {
        try {
            MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
            for (ObjectName name :
                    beans.queryNames(new ObjectName("debezium.*:context=streaming," + run + ",*"), null)) {
                if (beans.getAttribute(name, "Connected") instanceof Boolean connected) {
                    return connected;
                }
            }
        } catch (JMException expected) {
            // The connector is stopping, and the next poll says why.
        }
        return null;
    }

    private ConnectionLostException lost(String what) {
        return new ConnectionLostException("The server of source '" + settings.name() + "' has " + what + ".", null);
    }
}
