package io.jetcdc.testkit.contract;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** A test table: the columns of its {@link Key}, then {@code version bigint} and {@code note text}. */
public record Table(String name, Key key) implements Serializable {

    /** The shapes of key that a snapshot must split and order. */
    public enum Key {
        /** {@code id bigint}. */
        NUMBER,
        /** {@code word text}, in a language's collation, which is not Java's order. */
        TEXT,
        /** {@code (tenant bigint, id bigint)}, where one tenant has most rows and two lie at the type's ends. */
        COMPOSITE,
        /** {@code uid uuid}, over the whole range. */
        UUID,
        /** {@code id bigint} with no primary key; the log must carry whole old rows. */
        NONE
    }

    private static final List<String> PREFIXES = List.of("apple", "Banana", "éclair", "_x", "Zest", "10", "o'clock");
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    /** Returns the values of the columns that identify a row. */
    public Map<String, Object> keyOf(long id) {
        Map<String, Object> columns = new LinkedHashMap<>();
        switch (key) {
            case NUMBER, NONE -> columns.put("id", id);
            case TEXT -> columns.put("word", PREFIXES.get((int) (id % PREFIXES.size())) + "-" + id);
            case UUID -> columns.put("uid", new UUID((id * SPREAD & ~0xF000L) | 0x4000L, Long.MIN_VALUE | id));
            case COMPOSITE -> {
                columns.put("tenant", id % 50 == 1 ? Long.MIN_VALUE : id % 50 == 2 ? Long.MAX_VALUE : 7L);
                columns.put("id", id);
            }
        }
        return columns;
    }

    /** Returns the values of all columns, in the table's order. */
    public Map<String, Object> columnsOf(Row row) {
        Map<String, Object> columns = keyOf(row.id());
        columns.put("version", row.version());
        columns.put("note", row.note());
        return columns;
    }

    /** The inverse of {@link #keyOf}; other columns are ignored. */
    public static long idOf(Map<String, ?> columns) {
        if (columns.get("id") instanceof Number id) {
            return id.longValue();
        }
        if (columns.get("word") instanceof String word) {
            return Long.parseLong(word.substring(word.lastIndexOf('-') + 1));
        }
        Object uid = Objects.requireNonNull(columns.get("uid"), () -> "No key in " + columns);
        return UUID.fromString(uid.toString()).getLeastSignificantBits() & Long.MAX_VALUE;
    }
}
