package io.jetcdc.testkit.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jetcdc.ChangeRecord;
import java.util.List;
import java.util.Map;

/** What the parts of the contract share. */
public interface Contract {

    Table ITEMS = new Table("items", Table.Key.NUMBER);
    Table OTHERS = new Table("others", Table.Key.NUMBER);

    /** Returns the running test's database. */
    Subject subject();

    /** Makes a table with version 1 of the ids from 1 to {@code rows}. */
    default void load(Table table, int rows) {
        subject().create(table);
        if (rows > 0) {
            subject().commit(Write.insertRange(table, 1, rows));
        }
    }

    default void require(Subject.Feature feature) {
        assumeTrue(subject().has(feature), "This database has no " + feature);
    }

    /** Describes records as {@code UPDATE items 7}. */
    static List<String> events(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> {
                    Map<String, ?> row = record.value().toMap();
                    return (record.operation() + " " + record.table() + " " + (row.isEmpty() ? "" : Table.idOf(row)))
                            .strip();
                })
                .toList();
    }

    /** Returns the messages of a failure and its causes. */
    static String messages(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure + (cause == null ? "" : "\n" + messages(cause));
    }
}
