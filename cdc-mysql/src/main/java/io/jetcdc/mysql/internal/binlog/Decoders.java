package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.value.WireType;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the decoder for a row event, from the table map before it and the definitions of the moment. */
final class Decoders {
    /** The server numbers a table anew whenever it reopens it, so old numbers pile up. */
    private static final int MAX_NUMBERS = 20_000;

    private static final TableFilter EVERYTHING = new TableFilter(NameFilter.ALL, NameFilter.ALL, NameFilter.ALL);

    private final MySqlServerInfo server;
    private final Scope scope;
    private final Map<Long, Mapped> byNumber = new HashMap<>();
    private final Map<TableId, TableSchema> schemas = new HashMap<>();

    /** A table as last mapped under one number. */
    static final class Mapped {
        final TableId id;
        final boolean captured;
        final boolean holdsRequests;
        private final byte[] event;
        private @Nullable TableDef decodedWith;
        private @Nullable TableSchema decodedAs;
        private @Nullable RowDecoder decoder;

        private Mapped(byte[] event, Scope scope) {
            this.event = event;
            this.id = TableMap.table(new Bytes(event), scope);
            this.captured = scope.captures(id);
            this.holdsRequests = scope.holdsRequests(id);
        }
    }

    Decoders(MySqlServerInfo server) {
        this.server = server;
        this.scope = server.scope();
    }

    /** Called between transactions, where no table map is in force. */
    void trim() {
        if (byNumber.size() > MAX_NUMBERS) {
            byNumber.clear();
            schemas.clear();
        }
    }

    Mapped map(Event tableMap) {
        Bytes body = tableMap.body();
        long number = tableMap.tableNumber();
        Mapped known = byNumber.get(number);
        int start = body.position();
        if (known == null
                || !Arrays.equals(known.event, 0, known.event.length, body.array(), start, start + body.remaining())) {
            known = new Mapped(body.fork().bytes(body.remaining()), scope);
            byNumber.put(number, known);
        }
        return known;
    }

    /** Returns null for the empty event that may end a statement, which belongs to no table. */
    @Nullable
    Mapped tableOf(Event rows) {
        long number = rows.tableNumber();
        Mapped table = byNumber.get(number);
        if (table == null && (number & 0xFFFFFF) != 0xFFFFFF) {
            throw Bytes.damaged("rows without a table map");
        }
        return table;
    }

    /** Returns one instance for as long as a table's captured columns stay the same. */
    TableSchema schema(TableId id, TableDef table) {
        TableSchema schema = table.schema(id, scope.holdsRequests(id) ? EVERYTHING : scope.filter());
        return schemas.merge(id, schema, (old, same) -> old.equals(schema) ? old : schema);
    }

    /** Returns the decoder for a known definition, or throws if the table map contradicts it. */
    RowDecoder decoder(Mapped table, TableDef definition) {
        return decoder(table, definition, null);
    }

    /** Does the same for rows of other columns than the captured ones, unless {@code columns} is null. */
    @SuppressWarnings("ReferenceEquality") // A definition is replaced only by DDL, and a miss costs only time.
    RowDecoder decoder(Mapped table, TableDef definition, @Nullable TableSchema columns) {
        RowDecoder decoder = table.decoder;
        if (decoder == null || table.decodedWith != definition || table.decodedAs != columns) {
            TableMap map = layout(table);
            TableDef checked = crossChecked(table.id, definition, map);
            decoder = new RowDecoder(
                    columns == null ? schema(table.id, checked) : columns, checked, map.types(), server.charsets());
            table.decoder = decoder;
            table.decodedWith = definition;
            table.decodedAs = columns;
        }
        return decoder;
    }

    /** Returns a decoder made from the table map alone, which takes MySQL's full row metadata, or else null. */
    @Nullable
    RowDecoder selfDescribed(Mapped table) {
        if (table.decoder != null) {
            return table.decoder;
        }
        TableMap map = layout(table);
        return scope.mariaDb() || map.names().isEmpty()
                ? null
                : decoder(table, new TableDef(described(map), map.key(), "", false, ""));
    }

    private TableMap layout(Mapped table) {
        Bytes in = new Bytes(table.event);
        TableMap.table(in, scope);
        return new TableMap(in);
    }

    private List<ColumnDef> described(TableMap map) {
        return scope.mariaDb() ? List.of() : map.columns(server::charsetOf, server.charsets());
    }

    private TableDef crossChecked(TableId id, TableDef table, TableMap map) {
        List<WireType> types = map.types();
        List<ColumnDef> columns = new ArrayList<>(table.columns());
        boolean hashes = scope.mariaDb()
                && table.unique()
                && types.stream().skip(columns.size()).allMatch(type -> type.kind() == Kind.BIGINT);
        if (table.isPartial()) {
            while (columns.size() < types.size()) {
                columns.add(new ColumnDef("", Kind.HIDDEN, false, 0, 0, "", List.of()));
            }
            if (columns.stream().filter(column -> column.kind() == Kind.HIDDEN).count()
                            > MySqlExclusions.hiddenAllowed(id, table, scope.filter())
                    && scope.captures(id)) {
                throw new CdcException(MySqlExclusions.tooManyHidden(id).toString());
            }
        }
        if (types.size() < columns.size() || (types.size() > columns.size() && !hashes)) {
            throw mismatch(id, "they have " + types.size() + " columns, not " + columns.size());
        }
        List<String> names = map.names();
        List<ColumnDef> described = described(map);
        for (int i = 0; i < columns.size(); i++) {
            ColumnDef column = columns.get(i);
            if (column.kind() == Kind.HIDDEN) {
                continue;
            }
            ColumnDef logged = described.isEmpty() ? column : described.get(i);
            if (!types.get(i).fits(column)
                    || (i < names.size() && !column.isNamed(names.get(i)))
                    || logged.unsigned() != column.unsigned()
                    || (column.kind().isString() && !logged.charset().equals(column.charset()))) {
                throw mismatch(id, "column " + (i + 1) + " is not " + column.name() + " " + column.sqlType());
            }
            if (!logged.labels().isEmpty()) {
                columns.set(i, column.withLabels(logged.labels()));
            }
        }
        return table.withColumns(columns);
    }

    private static CdcException mismatch(TableId id, String how) {
        return new CdcException(
                CdcException.Kind.DATA,
                "The rows of " + id + " in the binlog do not match its definition: " + how + ". It may"
                        + " have been altered with sql_log_bin=0.",
                "log all DDL, and start the job without its saved" + " state.");
    }
}
