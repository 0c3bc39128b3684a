package io.jetcdc.debezium.internal;

import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What we know of a connector's offsets. Debezium's own resumption inside a transaction can lose or repeat a row, so
 * where we can, we resume at the transaction's start and skip the records that were delivered.
 */
enum OffsetDialect {
    /** MySQL and MariaDB. An offset is the start of a transaction, and how many events and rows of it to skip. */
    BINLOG {
        @Override
        Map<String, String> defaults() {
            // The binlog client's own reconnect would repeat rows unseen. The interval still sets the server's
            // heartbeats, whose absence is how we notice a dead link.
            return Map.of("connect.keep.alive", "false", "connect.keep.alive.interval.ms", "1250");
        }

        @Override
        Map<String, ?> boundary(Map<String, ?> offset) {
            Map<String, ?> boundary = new HashMap<>(offset);
            boundary.keySet().removeIf(key -> key.equals("event") || key.equals("row") || isOfTransaction(key));
            return boundary;
        }

        @Override
        String transaction(Map<String, ?> offset) {
            return offset.get("file") + ":" + offset.get("pos");
        }
    },

    /** An offset names the end of the last whole transaction, and the server sends whatever commits after that. */
    POSTGRES {
        @Override
        Map<String, String> defaults() {
            // Debezium's default plug-in is on no stock server, and its default publication breaks updates of
            // tables without a key, captured or not.
            return Map.of(
                    "plugin.name", "pgoutput",
                    "publication.autocreate.mode", "filtered",
                    // We retry, as the user chose, and sooner than Debezium's ten seconds.
                    "slot.max.retries", "0");
        }

        @Override
        @Nullable
        Map<String, ?> boundary(Map<String, ?> offset) {
            Object commit = offset.get("lsn_commit");
            if (commit == null) {
                // Until the first commit only the snapshot's position is safe; with none, the slot's own is used.
                return offset.containsKey("snapshot_completed") && !offset.containsKey("lsn_proc") ? offset : null;
            }
            Map<String, Object> boundary = new HashMap<>(offset);
            boundary.keySet()
                    .removeIf(key -> key.startsWith("lsn") || key.equals("messageType") || isOfTransaction(key));
            boundary.put("lsn", commit);
            boundary.put("lsn_commit", commit);
            return boundary;
        }

        @Override
        @Nullable
        String transaction(Map<String, ?> offset) {
            Object id = offset.get("txId");
            return id == null ? null : id.toString();
        }
    },

    /** Offsets mean nothing to us, and one is saved only when no further record can share it. */
    OTHER;

    static OffsetDialect of(DebeziumSettings settings) {
        return switch (settings.connectorClass()) {
            case "io.debezium.connector.mysql.MySqlConnector", "io.debezium.connector.mariadb.MariaDbConnector" ->
                BINLOG;
            case "io.debezium.connector.postgresql.PostgresConnector" -> POSTGRES;
            default -> OTHER;
        };
    }

    Map<String, String> defaults() {
        return Map.of();
    }

    /** Returns an offset from which the whole of the given one's transaction is sent again, or null for none. */
    @Nullable
    Map<String, ?> boundary(Map<String, ?> offset) {
        return offset;
    }

    /** Returns a name for the offset's transaction that is the same when it is sent again, or null if unknown. */
    @Nullable
    String transaction(Map<String, ?> offset) {
        return null;
    }

    private static boolean isOfTransaction(String key) {
        return key.startsWith("transaction_");
    }
}
