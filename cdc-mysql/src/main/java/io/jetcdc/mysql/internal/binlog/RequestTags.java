package io.jetcdc.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.position.Bindings;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.schema.MappingTable;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Knows the request of the next row. A tag holds to the end of its transaction; without one, the row has the request
 * that the application's mapping table last gave its thread.
 */
final class RequestTags {
    private static final String TAG_COLUMNS =
            "CREATE TABLE t (connection_id BIGINT UNSIGNED, request_id VARCHAR(255) CHARACTER SET utf8mb4)";

    private final MySqlServerInfo server;
    private final Scope scope;
    private final Decoders decoders;
    private final Delivery delivery;
    private final TableDef tagTable;
    private final Map<Long, String> byThread;
    private @Nullable TableDef mappingTableNow;
    private boolean tagged;
    private @Nullable String tag;

    RequestTags(MySqlServerInfo server, Decoders decoders, Delivery delivery) {
        this.server = server;
        this.scope = server.scope();
        this.decoders = decoders;
        this.delivery = delivery;
        this.tagTable = Interpreter.definition("", TAG_COLUMNS, scope);
        this.byThread = delivery.bindings().toMap();
        if (scope.mapping() == null) {
            unbindAll();
        }
    }

    void beginTransaction() {
        tagged = false;
    }

    /** Returns the request of a row that a thread wrote, or that an unknown one did. */
    @Nullable
    String of(@Nullable Long thread) {
        return tagged ? tag : thread == null ? null : byThread.get(thread);
    }

    /** Thread ids start over with the server, and a file that was passed over may have noted that. */
    void enter(LogFile file, boolean serverStarted) {
        LogFile last = delivery.position().point().file();
        boolean continues = file.number() == last.number() || (file.number() == last.number() + 1 && !serverStarted);
        if (!continues || !file.server().equals(last.server())) {
            unbindAll();
        }
    }

    private void unbindAll() {
        byThread.clear();
        delivery.rebind(Bindings.NONE);
    }

    /** Reads rows of the tag table or the mapping table. */
    void read(Decoders.Mapped table, Event rows) {
        MappingTable mapping = scope.mapping();
        if (mapping != null && scope.isMappingTable(table.id)) {
            readBindings(table, rows, mapping);
        } else if (rows.inserts()) {
            tagged = true;
            tag = null;
            decoders.decoder(table, tagTable).decode(rows, (none, row) -> tag = text(Objects.requireNonNull(row)[1]));
        }
    }

    private void readBindings(Decoders.Mapped table, Event rows, MappingTable mapping) {
        RowDecoder decoder = decoders.decoder(table, definition(table.id));
        int thread = column(decoder.schema(), mapping.threadColumn());
        int request = column(decoder.schema(), mapping.requestColumn());
        boolean whole = decoder.decode(rows, (before, after) -> {
            // Deleting an old row, as a clean-up does, leaves the thread's newer binding alone.
            if (before != null
                    && before[thread] instanceof Number id
                    && Objects.equals(byThread.get(id.longValue()), text(before[request]))) {
                bind(id.longValue(), null);
            }
            if (after != null && after[thread] instanceof Number id) {
                bind(id.longValue(), text(after[request]));
            }
        });
        if (!whole) {
            unbindAll();
        }
    }

    private void bind(long thread, @Nullable String request) {
        delivery.rebind(delivery.bindings().with(thread, request));
        delivery.bindings().applyLast(byThread);
    }

    private TableDef definition(TableId id) {
        TableDef logged = delivery.catalog().tables().get(id);
        if (logged != null && logged.isKnown()) {
            return logged;
        }
        // The job was resumed with a mapping table that it did not have before.
        if (mappingTableNow == null) {
            mappingTableNow = new TableQueries(server).definition(id);
        }
        return Objects.requireNonNullElse(mappingTableNow, TableDef.unknown("it is gone"))
                .requireKnown(id);
    }

    private static int column(TableSchema schema, String name) {
        for (int i = 0; i < schema.columns().size(); i++) {
            if (schema.columns().get(i).name().equalsIgnoreCase(name)) {
                return i;
            }
        }
        throw new CdcException(
                CdcException.Kind.SET_UP,
                "The request mapping table " + schema.id() + " has no column " + name + ".",
                "correct setRequestMappingTable.");
    }

    private static @Nullable String text(@Nullable Object value) {
        if (value == null || value == Absent.VALUE) {
            return null;
        }
        String text = value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
        return text.isEmpty() ? null : text;
    }
}
