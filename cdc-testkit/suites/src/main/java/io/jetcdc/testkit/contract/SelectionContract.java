package io.jetcdc.testkit.contract;

import static io.jetcdc.testkit.contract.Contract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tables, columns and part of the history a source delivers. */
public interface SelectionContract extends Contract {

    @Test
    default void tableListsLeaveOtherTablesOut() {
        load(ITEMS, 1);
        load(OTHERS, 1);
        try (Tap including =
                        new Tap(subject().source().setTableIncludeList(subject().schema() + "\\.it.*"));
                Tap excluding = new Tap(subject().source().setTableExcludeList(".*\\.others"))) {
            for (Tap tap : List.of(including, excluding)) {
                assertThat(events(tap.takeSnapshot())).containsExactly("SYNC items 1");
            }
            subject().commit(Write.delete(OTHERS, 1), Write.delete(ITEMS, 1));
            for (Tap tap : List.of(including, excluding)) {
                assertThat(events(tap.take(1))).containsExactly("DELETE items 1");
            }
        }
    }

    @Test
    default void patternThatMatchesNothingStopsTheSource() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source().setTableIncludeList(".*\\.items", ".*\\.itmes"))) {
            assertThatThrownBy(tap::takeSnapshot)
                    .isInstanceOf(CdcException.class)
                    .hasMessageContainingAll("itmes", "Remedy");
            assertThat(tap.all()).isEmpty();
        }
    }

    @Test
    default void columnListsApplyToSnapshotAndLogButKeepTheKey() {
        load(ITEMS, 1);
        try (Tap including = new Tap(subject().source().setColumnIncludeList(".*\\.items\\.version"));
                Tap excluding = new Tap(subject().source().setColumnExcludeList(".*\\.note", ".*\\.id"))) {
            including.takeSnapshot();
            excluding.takeSnapshot();
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));
            for (Tap tap : List.of(including, excluding)) {
                tap.take(1);
                assertThat(events(tap.all())).containsExactly("SYNC items 1", "UPDATE items 1");
                for (ChangeRecord record : tap.all()) {
                    assertThat(record.value().toMap().keySet()).containsExactly("id", "version");
                    assertThat(record.value().missingColumns()).isEmpty();
                }
            }
        }
    }

    @Test
    default void streamOnlyDeliversLaterChangesAlsoThoseMadeWhileItIsDown() {
        load(ITEMS, 2);
        try (Tap tap = new Tap(subject().source().setStartMode(StartMode.STREAM_ONLY))) {
            assertThat(tap.takeSnapshot()).isEmpty();
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));
            assertThat(events(tap.take(1))).containsExactly("UPDATE items 1");
            tap.close();
            subject().commit(Write.delete(ITEMS, 2));
            tap.restart();
            assertThat(events(tap.take(1))).containsExactly("DELETE items 2");
        }
    }

    @Test
    default void snapshotOnlyDeliversEachRowAndCompletes() {
        load(ITEMS, 2);
        load(OTHERS, 0);
        try (Tap tap = new Tap(subject().source().setStartMode(StartMode.SNAPSHOT_ONLY))) {
            assertThat(events(tap.takeToEnd())).containsExactlyInAnyOrder("SYNC items 1", "SYNC items 2");
        }
    }

    @Test
    default void emptyTableIsStreamed() {
        load(ITEMS, 0);
        try (Tap tap = new Tap(subject().source())) {
            assertThat(tap.takeSnapshot()).isEmpty();
            subject().commit(Write.insert(ITEMS, Row.of(1, 1)));
            assertThat(events(tap.take(1))).containsExactly("INSERT items 1");
        }
    }

    @Test
    default void tableMadeWhileStreamingArrivesWholeAndOnce() {
        require(Subject.Feature.NEW_TABLES);
        load(ITEMS, 1);
        try (Tap tap = new Tap(subject().source());
                Checker checker = new Checker()) {
            tap.takeSnapshot();
            load(OTHERS, 3);
            // Rows from before the source noticed the table may come as SYNC.
            tap.readUntil(
                    "the new table's rows",
                    () -> tap.all().stream().filter(r -> isOf(r, 1)).count() >= 3);
            tap.restart();
            subject().commit(Write.delete(OTHERS, 1));
            subject().commit(Write.update(OTHERS, Row.of(2, 2)));
            tap.readUntil("its changes", () -> {
                try (Checker sofar = new Checker()) {
                    tap.all().forEach(sofar::accept);
                    return sofar.differences(OTHERS, subject().read(OTHERS)).isEmpty();
                }
            });

            tap.all().forEach(checker::accept);
            assertThat(checker.counts()).as("%s", checker.examples()).isEqualTo(Counts.NONE);
        }
    }

    private static boolean isOf(ChangeRecord record, long version) {
        return record.table().equals(OTHERS.name())
                && Long.valueOf(version).equals(record.value().toMap().get("version"));
    }
}
