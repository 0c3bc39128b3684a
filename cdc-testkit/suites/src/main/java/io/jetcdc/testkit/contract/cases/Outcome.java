package io.jetcdc.testkit.contract.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a source made of a case.
 *
 * @param chunks how many rows each query of the snapshot gave
 * @param warnings runs the start checks
 */
public record Outcome(
        Variation variation, List<ChangeRecord> records, List<Integer> chunks, Supplier<List<String>> warnings) {

    public List<ChangeRecord> snapshot() {
        return records.stream()
                .takeWhile(r -> r.operation() != Operation.SYNC_BEGIN)
                .filter(r -> r.operation() == Operation.SYNC)
                .toList();
    }

    public List<ChangeRecord> changes() {
        return records.stream()
                .filter(r -> !r.operation().name().startsWith("SYNC"))
                .toList();
    }

    /** Returns the tables that were read while the log streamed, once for each time. */
    public List<String> refreshed() {
        return records.stream()
                .filter(r -> r.operation() == Operation.SYNC_END)
                .map(ChangeRecord::table)
                .toList();
    }

    /** Returns the snapshot's row whose first column prints as {@code first}. */
    public Map<String, @Nullable Object> row(Object first) {
        return snapshot().stream()
                .map(record -> record.value().toMap())
                .filter(row -> Copy.show(row.values().iterator().next()).equals(first.toString()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No snapshot row " + first));
    }

    /** Asserts value and type of the other columns of such a row. */
    public void hasRow(Object first, @Nullable Object... others) {
        List<@Nullable Object> values = new ArrayList<>(row(first).values());
        assertThat(values.subList(1, values.size()).toArray())
                .as("row %s", first)
                .isEqualTo(others);
    }

    /** Asserts all logged records, each written as {@code UPDATE table {id=1, n=2}}. */
    public void hasChanges(String... expected) {
        assertThat(describe(changes())).containsExactly(expected);
    }

    public static List<String> describe(List<ChangeRecord> records) {
        return records.stream()
                .map(r -> r.operation() + " " + r.table() + " "
                        + Copy.show(r.value().toMap()))
                .toList();
    }

    /** Returns the operations of the logged records in runs, such as {@code 20000 INSERT}. */
    public List<String> runs() {
        List<String> runs = new ArrayList<>();
        List<ChangeRecord> changes = changes();
        int start = 0;
        for (int i = 1; i <= changes.size(); i++) {
            if (i == changes.size()
                    || changes.get(i).operation() != changes.get(start).operation()) {
                runs.add(i - start + " " + changes.get(start).operation());
                start = i;
            }
        }
        return runs;
    }
}
