package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.SimulatedTransaction;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a server would send a wrong row, or none. */
class WrongRowsTest extends SimulatorTest {

    @ParameterizedTest
    @ValueSource(ints = {Attribute.NO_OID, Attribute.JSONPATH})
    void columnWhoseValuesAreNotSentIsRefusedUntilItIsExcluded(int oid) {
        simulator.createTable("t", 1, Attribute.key("id", Attribute.INTEGER), Attribute.value("odd", oid));
        simulator.begin().insert("t", Map.of("id", 1, "odd", "value")).commit();
        try (Tap refused = new Tap(source())) {
            assertStops(refused, "public.t.odd", "setColumnExcludeList(\"public\\\\.t\\\\.odd\")");
            assertThat(refused.all()).isEmpty();
            assertThat(simulator.streams()).isEmpty();
        }
        try (Tap tap = new Tap(source().setColumnExcludeList("public\\.t\\.odd"))) {
            assertThat(events(tap.takeSnapshot())).containsExactly("SYNC {id=1}");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void suchAColumnStopsTheJobWhenItAppears(boolean inNewTable) {
        load("t", 1, 1);
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            if (inNewTable) {
                simulator.createTable("u", 1, Attribute.key("id", Attribute.INTEGER), Attribute.value("odd", 0));
            } else {
                simulator.addColumn("t", Attribute.value("odd", Attribute.NO_OID));
            }
            simulator
                    .begin()
                    .insert(inNewTable ? "u" : "t", Map.of("id", 2, "odd", "value"))
                    .commit();

            assertStops(tap, ".odd", "NULL", "setColumnExcludeList");
            assertThat(tap.all()).hasSize(1);
        }
    }

    @Test
    void transactionThatTheServerWouldSkipStopsTheJobAndArrivesAfterTheRemedy() {
        load("t", 1, 1);
        simulator.behaviour().writesPerAnswer = 2;
        simulator.behaviour().entriesPerSegment = 4;
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            tap.close();
            // The log has the third commit and the first, and in its next segment the second, which is cut.
            inserting(10, 11).commit(0);
            inserting(20, 23).commit(0);
            inserting(30, 31).commit(2);
            tap.restart();
            assertStops(tap, "30831", "cdc_read_wal_segment_by_segment");

            simulator.behaviour().entriesPerSegment = Integer.MAX_VALUE;
            tap.restart();
            assertThat(tap.take(8))
                    .extracting(record -> record.key().toMap().get("id"))
                    .containsExactly(10, 11, 20, 21, 22, 23, 30, 31);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024.2.7.3", "2025.1.4.0", "2025.2.1.0", "2024.1.9.0", "2.20.9.0", "2.27.0.0", ""})
    void serverThatStreamsRolledBackWritesIsRefused(String version) {
        load("t", 1, 1);
        simulator.behaviour().version = version;
        try (Tap refused = new Tap(source());
                Tap stated = new Tap(source().setNoSavepoints(true))) {
            assertStops(refused, "version " + version, "savepoint", "setNoSavepoints(true)");
            assertThat(stated.takeSnapshot()).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024.2.8.0", "2024.2.10.1", "2025.2.2.0", "2026.1.0.0"})
    void laterServersLeaveThemOutUnlessTheirFlagIsOff(String version) {
        load("t", 1, 1);
        simulator.behaviour().version = version;
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            inserting(2, 2)
                    .rolledBack(after -> after.delete("t", Map.of("id", 1)))
                    .commit();
            insert("t", 3, 3);
            assertThat(tap.take(2)).extracting(ChangeRecord::operation).containsOnly(Operation.INSERT);

            simulator.behaviour().filtersRollbacks = false;
            tap.restart();
            assertStops(tap, "cdc_enable_savepoint_rollback_filtering");
        }
    }

    @Test
    void partitionedTableIsRefusedWithoutItsPartitions() {
        load("orders", 2, 0);
        simulator.createPartition("orders", "eu");
        insert("eu", 1, 2);
        try (Tap parent = new Tap(source().setTableIncludeList("public.orders"))) {
            assertStops(parent, "public.orders is empty", "[public.eu]", "setUnpartitionedTables");
            assertThat(simulator.streams()).isEmpty();
        }
        assertThat(CdcSources.captureOf(
                                source().setTableIncludeList("public.orders").build())
                        .check())
                .singleElement()
                .matches(Finding::fatal);
        try (Tap partition = new Tap(source().setTableIncludeList("public.eu"));
                Tap all = new Tap(source().setTableIncludeList("public.orders", "public.eu"))) {
            assertThat(partition.takeSnapshot()).hasSize(2);
            assertThat(all.takeSnapshot()).hasSize(2);

            simulator.createPartition("orders", "us");
            assertStops(all, "[public.us]");
        }
    }

    @Test
    void emptyTableThatIsStatedToBeUnpartitionedIsCaptured() {
        load("orders", 1, 0);
        load("archive", 1, 1);
        try (Tap tap = new Tap(source().setTableIncludeList("public.orders").setUnpartitionedTables("public.orders"))) {
            tap.takeSnapshot();
            insert("orders", 1, 1);
            assertThat(tap.take(1)).extracting(ChangeRecord::table).containsExactly("orders");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void collatedKeysStopTheJob(boolean inLog) {
        simulator.createTable("t", 3, Attribute.collatedKey("name"));
        SimulatedTransaction rows =
                simulator.begin().insert("t", Map.of("name", "a")).insert("t", Map.of("name", "b"));
        if (!inLog) {
            rows.commit();
        }
        try (Tap tap = new Tap(source())) {
            if (inLog) {
                tap.takeSnapshot();
                rows.commit();
            }
            assertStops(tap, "two rows of public.t", "COLLATE");
        }
    }

    @Test
    void keyThatReallyIsEmptyIsDelivered() {
        simulator.createTable("t", 2, Attribute.key("name", Attribute.TEXT), Attribute.value("a", Attribute.INTEGER));
        simulator
                .begin()
                .insert("t", Map.of("name", ""))
                .insert("t", Map.of("name", "b"))
                .commit();
        try (Tap tap = new Tap(source())) {
            assertThat(tap.takeSnapshot()).hasSize(2);
            simulator.begin().update("t", Map.of("name", "", "a", 1)).commit();
            simulator.begin().delete("t", Map.of("name", "")).commit();
            assertThat(events(tap.take(2))).containsExactly("UPDATE {name=, a=1}", "DELETE {name=, a=1}");
        }
    }

    private SimulatedTransaction inserting(int first, int last) {
        SimulatedTransaction transaction = simulator.begin();
        IntStream.rangeClosed(first, last).forEach(id -> transaction.insert("t", Map.of("id", id)));
        return transaction;
    }
}
