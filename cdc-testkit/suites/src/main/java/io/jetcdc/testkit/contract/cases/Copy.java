package io.jetcdc.testkit.contract.cases;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.RecordPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies records in order and by key, as a user's own sink would. A record that does not fit what came before is an
 * error, unless its table is read again afterwards.
 */
public final class Copy {
    // By table, then by key; rows without a key are their own, and may repeat.
    private final Map<String, Map<String, List<Map<String, @Nullable Object>>>> tables = new HashMap<>();
    private final Map<String, Set<String>> unseen = new HashMap<>();
    private final Map<String, String> misfits = new HashMap<>();

    public Copy(List<ChangeRecord> records) {
        records.forEach(this::apply);
        assertThat(misfits).as("records that do not fit").isEmpty();
        assertThat(unseen).as("readings without an end").isEmpty();
    }

    /** Returns the tables that have rows. */
    public List<String> tables() {
        return tables.keySet().stream().filter(table -> !rows(table).isEmpty()).toList();
    }

    public List<Map<String, @Nullable Object>> rows(String table) {
        return tables.getOrDefault(table, Map.of()).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Prints a value, bytes as hexadecimal. */
    static String show(@Nullable Object value) {
        if (value instanceof Map<?, ?> row) {
            Map<Object, String> shown = new LinkedHashMap<>();
            row.forEach((column, inner) -> shown.put(column, show(inner)));
            return shown.toString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }

    private void apply(ChangeRecord record) {
        var rows = tables.computeIfAbsent(record.table(), table -> new LinkedHashMap<>());
        switch (record.operation()) {
            case TRUNCATE -> rows.clear();
            case SYNC_BEGIN -> unseen.put(record.table(), new HashSet<>(rows.keySet()));
            case SYNC_END -> {
                rows.keySet().removeAll(requireNonNull(unseen.remove(record.table()), "an end without a beginning"));
                misfits.remove(record.table());
            }
            case SYNC, INSERT -> add(rows, record);
            case UPDATE -> {
                remove(rows, record);
                add(rows, record);
            }
            case DELETE -> remove(rows, record);
            default -> assertThat(record.value().toMap()).isEmpty();
        }
    }

    private void add(Map<String, List<Map<String, @Nullable Object>>> rows, ChangeRecord record) {
        String key = key(record, record.value());
        var equal = rows.computeIfAbsent(key, absent -> new ArrayList<>());
        if (!record.key().toMap().isEmpty() && !equal.isEmpty()) {
            misfits.put(record.table(), record.operation() + " of " + key + ", which it has already");
            equal.clear();
        }
        Map<String, @Nullable Object> row = new LinkedHashMap<>(record.value().toMap());
        record.value().missingColumns().forEach(column -> row.put("missing " + column, true));
        equal.add(row);
        unseen.getOrDefault(record.table(), new HashSet<>()).remove(key);
    }

    private void remove(Map<String, List<Map<String, @Nullable Object>>> rows, ChangeRecord record) {
        String key = key(record, record.oldValue());
        var equal = rows.get(key);
        if (equal == null || equal.isEmpty()) {
            misfits.put(record.table(), record.operation() + " of " + key + ", which it lacks");
        } else {
            equal.remove(0);
        }
    }

    private static String key(ChangeRecord record, @Nullable RecordPart row) {
        return show((record.key().toMap().isEmpty() ? requireNonNull(row) : record.key()).toMap());
    }
}
