package io.jetcdc.internal.simulation;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A database in memory with rows of {@code (id, code, n)}, where {@code code} is unique. It keeps its state after each
 * transaction, so a position and a view are both a count of transactions. Like a real one, it logs a commit a moment
 * before views see it, and logs no rows for DDL.
 */
final class MemoryServer {
    /** The id of a row that the table {@code a} always has, within the table's range of ids. */
    static final int STEADY = 99;

    static final List<String> TABLES = List.of("a", "b");

    private static final int IDS = 7;

    final List<Consumer<LogListener<Integer>>> log = new ArrayList<>();
    final List<Map<String, TreeMap<Integer, Object[]>>> states = new ArrayList<>();
    int visible;

    private final Random random;
    private final int number;
    private final boolean wholeOldRows;
    private final boolean nullableCodes;
    private final Map<String, TableSchema> schemas = new HashMap<>();
    private Map<String, TreeMap<Integer, Object[]>> tables = new TreeMap<>();
    private List<Consumer<LogListener<Integer>>> changes = new ArrayList<>();

    MemoryServer(Random random, int number, int tableCount, boolean nullableCodes) {
        this.random = random;
        this.number = number;
        this.wholeOldRows = random.nextBoolean();
        this.nullableCodes = nullableCodes;
        TABLES.stream().limit(tableCount).forEach(this::fill);
        tables.get("a").put(base("a") + STEADY, new Object[] {base("a") + STEADY, "steady " + number, 1});
        states.add(tables);
    }

    /** Tables of the same name on different servers have different ids. */
    int base(String table) {
        return 1_000 * number + 100 * TABLES.indexOf(table);
    }

    TableSchema schema(String table) {
        return schemas.computeIfAbsent(
                table,
                name -> new TableSchema(
                        new TableId("db", "db", name),
                        List.of(
                                Column.of("id", ValueType.INT, "int"),
                                Column.of("code", ValueType.STRING, "text"),
                                Column.of("n", ValueType.INT, "int")),
                        0));
    }

    Map<String, TreeMap<Integer, Object[]>> tables() {
        return tables;
    }

    void write() {
        begin();
        for (int rows = 1 + random.nextInt(3); rows > 0; rows--) {
            String table = List.copyOf(tables.keySet()).get(random.nextInt(tables.size()));
            TreeMap<Integer, Object[]> all = tables.get(table);
            TableSchema schema = schema(table);
            int id = base(table) + random.nextInt(IDS);
            Object[] old = all.remove(id);
            Object[] before = old == null || wholeOldRows ? old : new Object[] {id, Absent.VALUE, Absent.VALUE};
            int other = base(table) + random.nextInt(IDS);
            int nextId = old != null && random.nextInt(5) == 0 && !all.containsKey(other) ? other : id;
            if (old != null && random.nextInt(3) == 0) {
                changes.add(listener -> listener.delete(schema, before));
                continue;
            }
            Object[] row = {nextId, old != null && random.nextBoolean() ? old[1] : freeCode(table), random.nextInt(20)};
            all.put(nextId, row);
            changes.add(listener -> {
                if (old == null) {
                    listener.insert(schema, row);
                } else {
                    listener.update(schema, wholeOldRows || nextId != id ? before : null, row);
                }
            });
        }
        commit();
    }

    void migrate() {
        begin();
        TableSchema b = schema("b");
        if (random.nextBoolean()) {
            tables.get("a")
                    .replaceAll((id, row) ->
                            id % 100 == STEADY ? row : new Object[] {id, row[1], (Integer) row[2] + 1});
            changes.add(listener -> listener.needsRefresh(schema("a").id(), RefreshCause.ROWS_ALTERED));
        } else if (!tables.containsKey("b") || random.nextInt(3) == 0) {
            fill("b");
            changes.add(listener -> listener.needsRefresh(b.id(), RefreshCause.ROWS_MOVED));
        } else {
            tables.compute("b", (name, rows) -> random.nextBoolean() ? null : new TreeMap<>());
            changes.add(listener -> listener.truncate(b));
        }
        commit();
    }

    private void fill(String table) {
        tables.put(table, new TreeMap<>());
        for (int id = base(table); id < base(table) + IDS; id++) {
            if (random.nextInt(3) > 0) {
                tables.get(table).put(id, new Object[] {id, freeCode(table), random.nextInt(20)});
            }
        }
    }

    private String freeCode(String table) {
        while (!nullableCodes || random.nextInt(3) > 0) {
            String code = "code " + (base(table) + random.nextInt(IDS + 1));
            if (tables.get(table).values().stream().noneMatch(row -> code.equals(row[1]))) {
                return code;
            }
        }
        return null;
    }

    private void begin() {
        Map<String, TreeMap<Integer, Object[]>> copy = new TreeMap<>();
        tables.forEach((name, rows) -> copy.put(name, new TreeMap<>(rows)));
        tables = copy;
        changes = new ArrayList<>();
    }

    private void commit() {
        int start = log.size();
        List<Consumer<LogListener<Integer>>> all = changes;
        log.add(listener -> {
            listener.begin(new Transaction<>("t" + start, 0, null, start));
            all.forEach(change -> change.accept(listener));
            listener.commit(start + 1);
        });
        states.add(tables);
        visible = random.nextInt(4) == 0 ? start : start + 1;
    }
}
