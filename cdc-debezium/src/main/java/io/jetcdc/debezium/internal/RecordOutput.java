package io.jetcdc.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.debezium.internal.DebeziumState.Delivered;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Emits change records. A snapshot that starts over is preceded by a TRUNCATE of each table delivered before, or
 * comes between markers where the job's sinks hold its tables. */
final class RecordOutput implements ConnectorOutput {
    private static final int MAX_SHAPES = 16_384;

    /** Starts the notes that list the tables of which rows were delivered, which a restart does not take back. */
    private static final String DELIVERED = "delivered/";

    private final DebeziumSettings settings;
    private final CaptureContext<ChangeRecord> context;
    private final OffsetDialect dialect;
    private final boolean schemaChanges;
    private final Provenance noTransaction;
    private final Map<Schema, RowShape> shapes = new IdentityHashMap<>();
    private final Set<TableId> tables;
    private final Map<TableId, Map<String, String>> definitions;
    /** Tables delivered before the connector last started, which a new snapshot would replace. */
    private final Set<TableId> earlier = new HashSet<>();

    /** The tables that the job's sinks held at its start, or null if they held none. */
    private final @Nullable Set<TableId> held;

    private final Set<TableId> reading = new LinkedHashSet<>();
    private @Nullable Set<TableId> savedTables;
    private @Nullable Map<TableId, Map<String, String>> savedDefinitions;
    private final Set<TableId> noted = new HashSet<>();
    private String database = "";
    private @Nullable String transactionId;
    private long sequence;
    private long timestamp;

    RecordOutput(DebeziumSettings settings, DebeziumState state, CaptureContext<ChangeRecord> context) {
        this.settings = settings;
        this.context = context;
        dialect = OffsetDialect.of(settings);
        schemaChanges = settings.isOn("include.schema.changes");
        noTransaction = Provenance.of(context.store().source(), state.sequenceSource());
        held = context.store().heldTables();
        tables = new HashSet<>(state.tables());
        definitions = new HashMap<>(state.definitions());
        sequence = state.sequence();
        for (byte[] note = context.store().get(DELIVERED + 0);
                note != null;
                note = context.store().get(DELIVERED + noted.size())) {
            noted.add(SourceTable.parse(new String(note, UTF_8)).table());
        }
    }

    @Override
    public void connectorStarts(boolean resuming, long time) {
        timestamp = time;
        shapes.clear();
        earlier.addAll(tables);
        reading.clear();
        if (!resuming && settings.readsRows()) {
            // The sinks can have rows from after the checkpoint, of tables that it does not list.
            earlier.addAll(noted);
            // Only the hooks of MySQL and PostgreSQL know which tables their connector will read.
            if (held != null && settings.hooks() != ConnectorHooks.NONE) {
                held.stream().filter(settings.hooks()::captures).forEach(this::begin);
            }
            List.copyOf(earlier).forEach(this::replace);
        }
    }

    @Override
    public void emit(ConnectorMessage message, long time, Delivered delivered) {
        timestamp = time;
        database = Objects.toString(message.source("db"), database);
        if (message.kind() != ConnectorMessage.Kind.READ) {
            endReadings(message);
        }
        switch (message.kind()) {
            case READ -> read(message);
            case CHANGE ->
                row(message, Operation.get((String) message.field("op")), provenance(message, delivered), delivered);
            case UNKNOWN -> row(message, Operation.UNSPECIFIED, noTransaction, Delivered.NOTHING);
            case TRUNCATE -> truncate(message, delivered);
            case TRANSACTION_END -> commit(message, delivered);
            case SCHEMA -> schema(message);
            default -> {
                // Tombstones, heartbeats and the like only move the offset.
            }
        }
    }

    @Override
    public void skip(ConnectorMessage message) {
        endReadings(message);
        database = Objects.toString(message.source("db"), database);
    }

    @Override
    public long sequence() {
        return sequence;
    }

    @Override
    public Set<TableId> tables() {
        if (savedTables == null) {
            savedTables = Set.copyOf(tables);
        }
        return savedTables;
    }

    @Override
    public Map<TableId, Map<String, String>> definitions() {
        if (savedDefinitions == null) {
            savedDefinitions = Map.copyOf(definitions);
        }
        return savedDefinitions;
    }

    private void read(ConnectorMessage message) {
        if (!earlier.isEmpty() && isOfInitialSnapshot(message)) {
            if (settings.properties().containsKey("snapshot.include.collection.list")) {
                replace(RowShape.tableOf(message));
            } else {
                List.copyOf(earlier).forEach(this::replace);
            }
        }
        if (held != null && isOfInitialSnapshot(message)) {
            begin(RowShape.tableOf(message));
        }
        row(message, Operation.SYNC, noTransaction, Delivered.NOTHING);
        endReadings(message);
    }

    private void replace(TableId table) {
        if (held == null) {
            forget(table);
        } else {
            begin(table);
        }
    }

    private void begin(TableId table) {
        earlier.remove(table);
        if (reading.add(table)) {
            rowless(Operation.SYNC_BEGIN, table, noTransaction, 0, null);
        }
    }

    private void endReadings(ConnectorMessage message) {
        if (!reading.isEmpty() && !message.isInsideSnapshot()) {
            reading.forEach(table -> rowless(Operation.SYNC_END, table, noTransaction, 0, null));
            reading.clear();
        }
    }

    /** A snapshot that a signal asked for adds to what was delivered. */
    private static boolean isOfInitialSnapshot(ConnectorMessage message) {
        Object snapshot = message.offset().get("snapshot");
        return snapshot == null
                ? "last".equals(message.source("snapshot"))
                : "INITIAL".equals(snapshot) || Boolean.TRUE.equals(snapshot);
    }

    private void row(ConnectorMessage message, Operation operation, Provenance provenance, Delivered delivered) {
        RowShape shape = shapes.get(message.record().valueSchema());
        if (shape == null || !shape.fits(message)) {
            if (shapes.size() >= MAX_SHAPES) {
                shapes.clear();
            }
            shape = new RowShape(message, settings);
            shapes.put(message.record().valueSchema(), shape);
        }
        if (operation != Operation.UNSPECIFIED && tables.add(shape.schema.id())) {
            savedTables = null;
            if (noted.add(shape.schema.id())) {
                context.store()
                        .put(
                                DELIVERED + (noted.size() - 1),
                                new SourceTable("", shape.schema.id()).text().getBytes(UTF_8));
            }
        }
        @Nullable Object[] after = operation == Operation.DELETE ? null : shape.after(message);
        // The connector was told to read missing values again, so it found the row gone.
        boolean superseded = after != null && shape.rereads && !Rows.isWhole(after);
        emit(new RowChange(
                operation,
                shape.schema,
                shape.before(message, operation == Operation.DELETE),
                after,
                timestamp,
                ++sequence,
                Math.max(0, delivered.changes() - 1),
                provenance,
                null,
                superseded));
    }

    private void truncate(ConnectorMessage message, Delivered delivered) {
        Provenance provenance = provenance(message, delivered);
        rowless(Operation.TRUNCATE, RowShape.tableOf(message), provenance, Math.max(0, delivered.changes() - 1), null);
        if (dialect == OffsetDialect.BINLOG && settings.isOn("provide.transaction.metadata")) {
            // A transaction of its own, whose end Debezium does not report.
            rowless(Operation.COMMIT, new TableId(database, database, ""), provenance, 1, null);
        }
    }

    private void commit(ConnectorMessage message, Delivered delivered) {
        long count = dialect == OffsetDialect.OTHER && message.field("event_count") instanceof Long counted
                ? counted
                : delivered.changes();
        if (count > 0) {
            String id = dialect == OffsetDialect.OTHER ? transactionId : delivered.transaction();
            Provenance provenance = new Provenance(
                    noTransaction.source(), noTransaction.sequenceSource(), id, null, null, null, null, null, 0);
            rowless(Operation.COMMIT, new TableId(database, database, ""), provenance, count, null);
        }
    }

    private void schema(ConnectorMessage message) {
        if (!(message.field("tableChanges") instanceof List<?> changes)) {
            return;
        }
        Object snapshot = message.source("snapshot");
        boolean live = snapshot == null || "false".equals(snapshot);
        for (Object change : changes) {
            TableId table = tableOf(String.valueOf(ConnectorMessage.field(change, "id")));
            boolean dropped = "DROP".equals(ConnectorMessage.field(change, "type"));
            if (dropped && live && tables.contains(table)) {
                earlier.add(table);
                forget(table);
            }
            if (schemaChanges && settings.hooks().captures(table)) {
                Map<String, String> after = dropped ? Map.of() : columns(ConnectorMessage.field(change, "table"));
                Map<String, String> before = Objects.requireNonNullElse(
                        dropped ? definitions.remove(table) : definitions.put(table, after), Map.of());
                savedDefinitions = null;
                if (live && !List.copyOf(before.entrySet()).equals(List.copyOf(after.entrySet()))) {
                    SchemaChange details = new SchemaChange(before, after, (String) message.field("ddl"));
                    rowless(Operation.SCHEMA_CHANGE, table, noTransaction, 0, details);
                }
            }
        }
    }

    private TableId tableOf(String quoted) {
        io.debezium.relational.TableId id = io.debezium.relational.TableId.parse(quoted);
        String catalog = Objects.requireNonNullElse(id.catalog(), database);
        return new TableId(catalog, Objects.requireNonNullElse(id.schema(), catalog), id.table());
    }

    private static Map<String, String> columns(@Nullable Object table) {
        Map<String, String> columns = new LinkedHashMap<>();
        if (ConnectorMessage.field(table, "columns") instanceof List<?> list) {
            for (Object each : list) {
                Struct column = (Struct) each;
                Object length = column.get("length");
                Object scale = column.get("scale");
                String size = length == null ? "" : "(" + length + (scale == null ? "" : "," + scale) + ")";
                columns.put(column.getString("name"), column.getString("typeName") + size);
            }
        }
        return Collections.unmodifiableMap(columns);
    }

    private Provenance provenance(ConnectorMessage message, Delivered delivered) {
        transactionId = dialect == OffsetDialect.OTHER
                ? Objects.toString(ConnectorMessage.field(message.field("transaction"), "id"), null)
                : delivered.transaction();
        return new Provenance(
                noTransaction.source(),
                noTransaction.sequenceSource(),
                transactionId,
                null,
                message.source("thread") instanceof Long thread ? thread : null,
                message.source("query") instanceof String statement ? statement : null,
                null,
                null,
                0);
    }

    private void forget(TableId table) {
        if (earlier.remove(table)) {
            tables.remove(table);
            savedTables = null;
            rowless(Operation.TRUNCATE, table, noTransaction, 0, null);
        }
    }

    private void rowless(
            Operation operation, TableId table, Provenance provenance, long index, @Nullable SchemaChange details) {
        TableSchema schema = new TableSchema(table, List.of());
        emit(new RowChange(operation, schema, null, null, timestamp, ++sequence, index, provenance, details, false));
    }

    private void emit(RowChange change) {
        context.emit(change, timestamp, change.heapBytes());
    }
}
