package io.jetcdc.testkit.contract;

import static io.jetcdc.testkit.contract.Contract.events;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.ColumnChange;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What records hold. */
public interface RecordContract extends Contract {

    @Test
    default void snapshotAndLogGiveTheSameRecordsForEveryShapeOfKey() {
        List<Table> tables = Writers.tablesFor(subject());
        tables.forEach(table -> load(table, 1));
        try (Tap tap = new Tap(subject().source())) {
            List<ChangeRecord> snapshot = tap.take(tables.size());
            for (Table table : tables) {
                ChangeRecord sync = snapshot.stream()
                        .filter(record -> record.table().equals(table.name()))
                        .findFirst()
                        .orElseThrow();
                assertRecord(sync, Operation.SYNC, table, Row.of(1, 1));
                assertThat(sync.oldValue()).isNull();

                subject().commit(Write.insert(table, Row.of(2, 1)));
                ChangeRecord insert = tap.take(1).get(0);
                assertRecord(insert, Operation.INSERT, table, Row.of(2, 1));
                assertThat(insert.oldValue()).isNull();

                subject().commit(Write.update(table, Row.of(1, 2)));
                ChangeRecord update = tap.take(1).get(0);
                assertRecord(update, Operation.UPDATE, table, Row.of(1, 2));
                assertThat(update.key().toMap()).isEqualTo(sync.key().toMap());
                assertThat(update.changedColumns())
                        .extracting(ColumnChange::column)
                        .contains("version", "note");

                subject().commit(Write.delete(table, 2));
                ChangeRecord delete = tap.take(1).get(0);
                assertThat(events(List.of(delete))).containsExactly("DELETE " + table.name() + " 2");
                assertThat(delete.key().toMap()).isEqualTo(insert.key().toMap());
                assertThat(delete.newValue()).isNull();
                // What was not sent is left out, never made up.
                assertThat(insert.value().toMap())
                        .containsAllEntriesOf(delete.value().toMap());
                assertThat(delete.value().missingColumns().size()
                                + delete.value().toMap().size())
                        .isEqualTo(insert.value().toMap().size());
            }
        }
    }

    @Test
    default void recordsBecomeObjectsAndJson() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source())) {
            ChangeRecord sync = tap.take(1).get(0);
            assertThat(sync.value().toObject(Row.class)).isEqualTo(Row.of(1, 1));
            assertThat(sync.key().toJson()).isEqualTo("{\"id\":1}");
            assertThat(sync.value().toJson()).isEqualTo("{\"id\":1,\"version\":1,\"note\":\"note 1/1\"}");
            assertThat(sync.toJson())
                    .contains("\"id\":1", "\"__op\":\"r\"", "\"__table\":\"items\"", "\"__ts_ms\":" + sync.timestamp())
                    .contains("\"__db\":\"" + subject().database() + "\"");
        }
    }

    @Test
    default void changeOfKeyIsDeleteAndInsert() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source())) {
            tap.take(1);
            subject().commit(Write.changeKey(ITEMS, 1, Row.of(2, 1)));
            assertThat(events(tap.take(2))).containsExactlyInAnyOrder("DELETE items 1", "INSERT items 2");
        }
    }

    @Test
    default void rolledBackChangesNeverArrive() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source())) {
            tap.take(1);
            subject().rollBack(List.of(Write.update(ITEMS, Row.of(1, 2))));
            subject().commit(Write.update(ITEMS, Row.of(1, 3)));
            assertThat(Row.of(tap.take(1).get(0))).isEqualTo(Row.of(1, 3));
        }
    }

    @Test
    default void sequenceRisesWithinATransactionAndAcrossRestarts() {
        load(ITEMS, 1);
        Gate gate = new Gate(1);
        try (Tap tap = new Tap(gate.guard(subject().source().build()))) {
            tap.take(1);
            subject()
                    .commit(LongStream.rangeClosed(2, 6)
                            .mapToObj(version -> Write.update(ITEMS, Row.of(1, version)))
                            .toList());
            subject().commit(Write.update(ITEMS, Row.of(1, 7)));
            for (int i = 0; i < 3; i++) {
                tap.take(2);
                tap.restart();
            }
            subject().commit(Write.update(ITEMS, Row.of(1, 8)));
            tap.take(1);

            assertThat(tap.all()).extracting(r -> Row.of(r).version()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
            assertThat(tap.all())
                    .extracting(ChangeRecord::sequenceValue)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(tap.all())
                    .extracting(ChangeRecord::sequenceSource)
                    .containsOnly(tap.all().get(0).sequenceSource());
        }
    }

    @Test
    default void timestampIsTheCommitTimeAndNoChangeIsOlderThanTheSnapshot() {
        load(ITEMS, 1);
        // Some logs hold whole seconds.
        long started = System.currentTimeMillis() - 1_000;
        try (Tap tap = new Tap(subject().source())) {
            ChangeRecord sync = tap.take(1).get(0);
            tap.takeSnapshot();
            tap.close();
            long before = System.currentTimeMillis() - 1_000;
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));
            long after = System.currentTimeMillis();
            Wait.until("the clock to pass the commit", () -> System.currentTimeMillis() > after + 50);
            tap.restart();

            ChangeRecord update = tap.take(1).get(0);
            assertThat(update.timestamp()).isBetween(before, after);
            assertThat(sync.timestamp()).isBetween(started - 1_000, update.timestamp());
        }
    }

    @Test
    default void truncateIsARecordWithoutARow() {
        require(Subject.Feature.TRUNCATE);
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source())) {
            tap.takeSnapshot();
            subject().truncate(ITEMS);
            subject().commit(Write.insert(ITEMS, Row.of(1, 1)));
            List<ChangeRecord> records = tap.take(2);

            assertThat(events(records)).containsExactly("TRUNCATE items", "INSERT items 1");
            assertThat(records.get(0).key().toMap()).isEmpty();
            assertThat(records.get(0).value().toObject(Row.class)).isNull();
        }
    }

    @Test
    default void equalRowsOfAKeylessTableStayApartAndOldRowsAreWhole() {
        require(Subject.Feature.KEYLESS_TABLES);
        Table keyless = new Table("keyless", Table.Key.NONE);
        load(keyless, 1);
        subject().commit(Write.insert(keyless, Row.of(1, 1)));
        try (Tap tap = new Tap(subject().source())) {
            assertThat(events(tap.takeSnapshot())).containsExactly("SYNC keyless 1", "SYNC keyless 1");
            subject().commit(Write.changeKey(keyless, 1, Row.of(2, 1)));
            for (ChangeRecord update : tap.take(2)) {
                assertRecord(update, Operation.UPDATE, keyless, Row.of(2, 1));
                assertThat(Row.of(requireNonNull(update.oldValue()).toMap())).isEqualTo(Row.of(1, 1));
            }
        }
    }

    @Test
    default void schemaChangesComeOnRequestOnly() {
        load(ITEMS, 1);
        try (Tap plain = new Tap(subject().source());
                Tap asking = new Tap(subject().source().setIncludeSchemaChanges(true))) {
            plain.takeSnapshot();
            asking.takeSnapshot();
            subject().addColumn(ITEMS, "extra");
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));

            ChangeRecord update = plain.take(1).get(0);
            assertThat(update.operation()).isEqualTo(Operation.UPDATE);
            assertThat(update.value().toMap()).containsEntry("extra", null);
            List<ChangeRecord> before = asking.takeBefore(record -> record.operation() == Operation.UPDATE);
            assertThat(events(before)).containsExactly("SCHEMA_CHANGE items");
            SchemaChange change = requireNonNull(before.get(0).schemaChange());
            assertThat(change.columnsBefore().keySet()).containsExactly("id", "version", "note");
            assertThat(change.columnsAfter().keySet()).containsExactly("id", "version", "note", "extra");
        }
    }

    private void assertRecord(ChangeRecord record, Operation operation, Table table, Row row) {
        assertThat(record.operation()).isEqualTo(operation);
        assertThat(List.of(record.database(), record.schema(), record.table()))
                .containsExactly(subject().database(), subject().schema(), table.name());
        assertThat(entries(record.key().toMap()))
                .isEqualTo(table.key() == Table.Key.NONE ? List.of() : entries(table.keyOf(row.id())));
        assertThat(entries(record.value().toMap())).isEqualTo(entries(table.columnsOf(row)));
        assertThat(requireNonNull(record.newValue()).toMap())
                .isEqualTo(record.value().toMap());
    }

    /** Returns names and values in order. A UUID is text, as not every database has the type. */
    private static List<Object> entries(Map<String, ?> columns) {
        List<Object> entries = new ArrayList<>();
        columns.forEach((name, value) -> {
            entries.add(name);
            entries.add(name.equals("uid") ? String.valueOf(value) : value);
        });
        return entries;
    }
}
