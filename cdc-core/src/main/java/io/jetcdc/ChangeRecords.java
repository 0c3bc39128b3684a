package io.jetcdc;

import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes records of one table for unit tests. They are of the class that the sources emit, so {@code toObject}, JSON and
 * serialization behave alike. Each has a higher sequence value than the one before.
 *
 * <p>A row is given by column name, with the types of {@link RecordPart#toMap()}.
 */
public final class ChangeRecords {
    private final TableId table;
    private final List<String> key;
    private final AtomicLong sequence = new AtomicLong();

    private ChangeRecords(TableId table, List<String> key) {
        this.table = table;
        this.key = key;
    }

    /** Returns the factory for a table with the given key columns, or with none. */
    public static ChangeRecords of(String schema, String table, String... keyColumns) {
        return new ChangeRecords(new TableId(schema, schema, table), List.of(keyColumns));
    }

    /** Returns a row of a snapshot or a refresh. */
    public ChangeRecord sync(Map<String, ?> row) {
        return change(Operation.SYNC, null, row);
    }

    /** Returns a new row. */
    public ChangeRecord insert(Map<String, ?> row) {
        return change(Operation.INSERT, null, row);
    }

    /** Returns a change of a row; {@code before} is null where the database would not send it. */
    public ChangeRecord update(@Nullable Map<String, ?> before, Map<String, ?> after) {
        return change(Operation.UPDATE, before, after);
    }

    /** Returns the removal of a row, of which the key is enough. */
    public ChangeRecord delete(Map<String, ?> row) {
        return change(Operation.DELETE, row, null);
    }

    /** Returns a {@link Operation#TRUNCATE}, a {@link Operation#SYNC_BEGIN} or a {@link Operation#SYNC_END}. */
    public ChangeRecord marker(Operation operation) {
        if (!List.of(Operation.TRUNCATE, Operation.SYNC_BEGIN, Operation.SYNC_END)
                .contains(operation)) {
            throw new IllegalArgumentException(operation + " is no marker of a table");
        }
        return change(operation, null, null);
    }

    private ChangeRecord change(Operation operation, @Nullable Map<String, ?> before, @Nullable Map<String, ?> after) {
        Map<String, @Nullable Object> samples = new LinkedHashMap<>();
        for (Map<String, ?> row :
                Stream.of(after, before).filter(Objects::nonNull).toList()) {
            if (!row.keySet().containsAll(key)) {
                throw new IllegalArgumentException("The row " + row + " lacks a column of the key " + key);
            }
            row.forEach(samples::putIfAbsent);
        }
        List<String> names = List.copyOf(samples.keySet());
        TableSchema schema = new TableSchema(
                table,
                names.stream()
                        .map(name -> column(name, samples.get(name), false))
                        .toList(),
                names.isEmpty()
                        ? new int[0]
                        : key.stream().mapToInt(names::indexOf).toArray());
        return RowChange.of(
                operation,
                schema,
                values(names, before),
                values(names, after),
                System.currentTimeMillis(),
                sequence.incrementAndGet(),
                Provenance.of("test", 0));
    }

    private static @Nullable Object @Nullable [] values(List<String> names, @Nullable Map<String, ?> row) {
        return row == null
                ? null
                : names.stream()
                        .map(name -> row.containsKey(name) ? row.get(name) : Absent.VALUE)
                        .toArray();
    }

    private static Column column(String name, @Nullable Object sample, boolean array) {
        if (sample instanceof List<?> list) {
            return column(
                    name, list.stream().filter(Objects::nonNull).findFirst().orElse(null), true);
        }
        ValueType type = sample == null
                ? ValueType.STRING
                : Stream.of(ValueType.values())
                        .filter(candidate -> candidate.javaClass().isInstance(sample))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "No source delivers a " + sample.getClass().getName() + ", as in the column " + name));
        return new Column(name, type, array, type.name().toLowerCase(Locale.ROOT), -1, -1);
    }
}
