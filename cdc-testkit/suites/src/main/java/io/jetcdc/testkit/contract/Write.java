package io.jetcdc.testkit.contract;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A change of one row.
 *
 * @param oldId the row to change, or null for an insert
 * @param row what it becomes, perhaps under another id; null for a delete
 */
public record Write(
        Table table, @Nullable Long oldId, @Nullable Row row) {

    public static Write insert(Table table, Row row) {
        return new Write(table, null, row);
    }

    /** Inserts version 1 of the ids from {@code first} to {@code last}. */
    public static List<Write> insertRange(Table table, long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(id -> insert(table, Row.of(id, 1)))
                .toList();
    }

    public static Write update(Table table, Row row) {
        return new Write(table, row.id(), row);
    }

    public static Write changeKey(Table table, long oldId, Row row) {
        return new Write(table, oldId, row);
    }

    public static Write delete(Table table, long id) {
        return new Write(table, id, null);
    }
}
