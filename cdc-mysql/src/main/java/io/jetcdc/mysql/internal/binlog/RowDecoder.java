package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.value.Charsets;
import io.jetcdc.mysql.internal.value.DoubtfulLabel;
import io.jetcdc.mysql.internal.value.JsonDocument;
import io.jetcdc.mysql.internal.value.LogValues;
import io.jetcdc.mysql.internal.value.ValueReader;
import io.jetcdc.mysql.internal.value.WireType;
import io.jetcdc.mysql.internal.value.Zlib;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one table's row events into rows. Everything that depends on the table alone is worked out beforehand. */
final class RowDecoder {
    private static final int SKIPPED = -1;

    private final TableSchema schema;
    private final int width;
    private final TableDef table;
    private final boolean labelsInDoubt;
    private final ValueReader[] readers;
    /** For each logged column, its index in a row. */
    private final int[] targets;

    private final int[] allColumns;
    /** For each logged column, its number among the JSON columns, or {@link #SKIPPED}. */
    private final int[] jsonNumbers;
    /** The JSON columns of the last old row, to which a partial update refers. */
    private final @Nullable Bytes[] oldJson;

    /** Takes a definition whose columns fit the first of the types; any further ones are hidden BIGINTs. */
    RowDecoder(TableSchema schema, TableDef table, List<WireType> types, Charsets charsets) {
        this.schema = schema;
        this.width = schema.columns().size();
        this.table = table;
        this.labelsInDoubt = table.columns().stream()
                .anyMatch(column -> column.labels().stream().anyMatch(column::isInDoubt));
        int count = types.size();
        readers = new ValueReader[count];
        targets = new int[count];
        jsonNumbers = new int[count];
        allColumns = IntStream.range(0, count).toArray();
        Arrays.fill(readers, (ValueReader) Bytes::i64);
        Arrays.fill(targets, SKIPPED);
        Arrays.fill(jsonNumbers, SKIPPED);
        int captured = 0;
        int json = 0;
        for (int i = 0; i < table.columns().size(); i++) {
            ColumnDef column = table.columns().get(i);
            if (captured < width && schema.columns().get(captured).name().equals(column.name())) {
                targets[i] = captured++;
                readers[i] = LogValues.reader(column, types.get(i), charsets);
            } else {
                readers[i] = LogValues.skipper(column, types.get(i), charsets);
            }
            if (types.get(i).kind() == Kind.JSON) {
                jsonNumbers[i] = json++;
            }
        }
        oldJson = new Bytes[json];
    }

    TableSchema schema() {
        return schema;
    }

    TableDef table() {
        return table;
    }

    /** Tells whether rows may hold a {@link DoubtfulLabel}. */
    boolean hasLabelsInDoubt() {
        return labelsInDoubt;
    }

    /** Delivers an event's rows, or returns false on meeting one that lacks values, as under a minimal row image. */
    boolean decode(Event event, RowListener listener) {
        Bytes in = event.body();
        in.skip(8);
        in.skip(event.hasExtraRowData() ? in.u16() - 2 : 0);
        if (in.packed() != readers.length) {
            throw Bytes.damaged("rows of " + schema.id() + " that do not match their table map");
        }
        boolean inserts = event.inserts();
        boolean deletes = event.deletes();
        boolean partial = event.type() == Event.PARTIAL_UPDATE;
        int[] first = present(in);
        int[] second = inserts || deletes ? first : present(in);
        boolean whole = first == allColumns && second == allColumns;
        Bytes rows = event.hasCompressedRows() ? Zlib.inflate(in) : in;
        if (first.length == 0) {
            return false;
        }
        while (rows.remaining() > 0) {
            @Nullable Object[] row = partial ? jsonImage(rows, first, false) : image(rows, first);
            if (!whole && !(inserts ? Rows.isWhole(row) : identifies(row))) {
                return false;
            } else if (inserts) {
                listener.changed(null, row);
            } else if (deletes) {
                listener.changed(row, null);
            } else {
                @Nullable Object[] after = partial ? jsonImage(rows, second, true) : image(rows, second);
                if (!whole && !complete(row, after, second)) {
                    return false;
                }
                listener.changed(row, after);
            }
        }
        return true;
    }

    private int[] present(Bytes in) {
        int bitmap = in.skip((readers.length + 7) / 8);
        for (int i = 0; i < readers.length; i++) {
            if (!isSet(in, bitmap, i)) {
                return Arrays.stream(allColumns)
                        .filter(column -> isSet(in, bitmap, column))
                        .toArray();
            }
        }
        return allColumns;
    }

    private static boolean isSet(Bytes in, int bitmap, int bit) {
        return (in.array()[bitmap + (bit >> 3)] & 1 << (bit & 7)) != 0;
    }

    private @Nullable Object[] emptyRow(int[] columns) {
        @Nullable Object[] row = new Object[width];
        if (columns != allColumns) {
            Arrays.fill(row, Absent.VALUE);
        }
        return row;
    }

    private @Nullable Object[] image(Bytes in, int[] columns) {
        @Nullable Object[] row = emptyRow(columns);
        int nulls = in.skip((columns.length + 7) / 8);
        for (int i = 0; i < columns.length; i++) {
            int column = columns[i];
            put(row, column, isSet(in, nulls, i) ? null : readers[column].read(in));
        }
        return row;
    }

    private void put(@Nullable Object[] row, int column, @Nullable Object value) {
        if (targets[column] != SKIPPED) {
            row[targets[column]] = value;
        }
    }

    /** Reads an image of an update in which JSON columns may be logged as differences. */
    private @Nullable Object[] jsonImage(Bytes in, int[] columns, boolean isNew) {
        if (!isNew) {
            Arrays.fill(oldJson, null);
        }
        int differs = isNew && (in.packed() & 1) != 0 ? in.skip((oldJson.length + 7) / 8) : SKIPPED;
        @Nullable Object[] row = emptyRow(columns);
        int nulls = in.skip((columns.length + 7) / 8);
        for (int i = 0; i < columns.length; i++) {
            int column = columns[i];
            int json = targets[column] == SKIPPED ? SKIPPED : jsonNumbers[column];
            if (isSet(in, nulls, i)) {
                put(row, column, null);
            } else if (json == SKIPPED) {
                put(row, column, readers[column].read(in));
            } else if (differs != SKIPPED && isSet(in, differs, json)) {
                Bytes differences = in.slice(in.i32());
                Bytes old = oldJson[json];
                put(
                        row,
                        column,
                        old == null
                                ? Absent.VALUE
                                : new JsonDocument(old).apply(differences).text());
            } else {
                Bytes document = in.slice(in.i32());
                oldJson[json] = document.fork();
                put(row, column, new JsonDocument(document).text());
            }
        }
        if (isNew) {
            Arrays.fill(oldJson, null);
        }
        return row;
    }

    private boolean identifies(@Nullable Object[] old) {
        return Rows.isWhole(schema.keySize() == 0 ? old : schema.keyOf(old));
    }

    /** Fills in what an update left as it was, and tells whether the new row is whole. */
    private boolean complete(@Nullable Object[] before, @Nullable Object[] after, int[] logged) {
        for (int column = 0; column < targets.length; column++) {
            if (targets[column] != SKIPPED && Arrays.binarySearch(logged, column) < 0) {
                after[targets[column]] = before[targets[column]];
            }
        }
        return Rows.isWhole(after);
    }
}
