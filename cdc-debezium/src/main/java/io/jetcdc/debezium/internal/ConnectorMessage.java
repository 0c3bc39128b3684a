package io.jetcdc.debezium.internal;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A connector's record, and what kind it is. */
record ConnectorMessage(SourceRecord record, Kind kind) {

    enum Kind {
        /** A row that a snapshot read. */
        READ,
        /** An insert, an update or a delete. */
        CHANGE,
        TRUNCATE,
        TOMBSTONE,
        HEARTBEAT,
        SCHEMA,
        TRANSACTION_BEGIN,
        TRANSACTION_END,
        /** What an application wrote to the log with no table. */
        LOG_MESSAGE,
        UNKNOWN
    }

    static ConnectorMessage of(SourceRecord record) {
        return new ConnectorMessage(record, kindOf(record));
    }

    /** Returns a field of a struct, or null if either is missing. NULL is never replaced by the default. */
    static @Nullable Object field(@Nullable Object struct, String name) {
        return struct instanceof Struct fields && fields.schema().field(name) != null
                ? fields.getWithoutDefault(name)
                : null;
    }

    @Nullable
    Object field(String name) {
        return field(record.value(), name);
    }

    /** Returns a field of the block that says where the record comes from. */
    @Nullable
    Object source(String name) {
        return field(field("source"), name);
    }

    Map<String, ?> offset() {
        return Objects.requireNonNullElse(record.sourceOffset(), Map.of());
    }

    Map<String, ?> partition() {
        return Objects.requireNonNullElse(record.sourcePartition(), Map.of());
    }

    /** Tells whether the offset lies inside a snapshot, where Debezium cannot resume. */
    boolean isInsideSnapshot() {
        Object snapshot = offset().get("snapshot");
        return snapshot != null
                && !Boolean.FALSE.equals(snapshot)
                && !"INCREMENTAL".equals(snapshot)
                && !Boolean.TRUE.equals(offset().get("snapshot_completed"));
    }

    /** Tells whether this is the delete of a key update, whose insert follows under the same offset. */
    boolean startsKeyUpdate() {
        return record.headers().lastWithName("__debezium.newkey") != null;
    }

    private static Kind kindOf(SourceRecord record) {
        if (record.value() == null) {
            return Kind.TOMBSTONE;
        }
        if (field(record.value(), "op") instanceof String operation && field(record.value(), "source") != null) {
            return switch (operation) {
                case "r" -> Kind.READ;
                case "c", "u", "d" -> Kind.CHANGE;
                case "t" -> Kind.TRUNCATE;
                case "m" -> Kind.LOG_MESSAGE;
                default -> Kind.UNKNOWN;
            };
        }
        Schema schema = record.valueSchema();
        String name = schema == null || schema.name() == null ? "" : schema.name();
        if (name.endsWith(".Heartbeat")) {
            return Kind.HEARTBEAT;
        }
        if (name.endsWith(".TransactionMetadataValue")) {
            return "END".equals(field(record.value(), "status")) ? Kind.TRANSACTION_END : Kind.TRANSACTION_BEGIN;
        }
        return name.endsWith(".SchemaChangeValue") ? Kind.SCHEMA : Kind.UNKNOWN;
    }
}
