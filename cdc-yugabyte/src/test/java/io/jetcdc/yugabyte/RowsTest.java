package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.yugabyte.Attribute;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RowsTest extends SimulatorTest {
    private record Sample(int oid, Object sent, Object expected) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample(16, true, true),
            new Sample(21, -5, -5),
            new Sample(20, Long.MIN_VALUE, Long.MIN_VALUE),
            new Sample(26, 4_000_000_000L, 4_000_000_000L),
            new Sample(700, 1.5f, 1.5f),
            new Sample(701, Double.NaN, Double.NaN),
            new Sample(25, "", ""),
            new Sample(1043, "né 😀", "né 😀"),
            new Sample(3802, "{\"a\": 1}", "{\"a\": 1}"),
            new Sample(2950, new UUID(1, 2).toString(), new UUID(1, 2)),
            new Sample(1700, "12.34", new BigDecimal("12.34")),
            new Sample(790, "$100.50", new BigDecimal("100.50")),
            new Sample(17, "\\x01ff", new byte[] {1, -1}),
            new Sample(1082, "2022-02-24", LocalDate.of(2022, 2, 24)),
            new Sample(1083, "12:47:32", LocalTime.of(12, 47, 32)),
            new Sample(1266, "12:00:00+05:30", OffsetTime.parse("12:00:00+05:30")),
            new Sample(1186, "29 days", "29 days"),
            new Sample(1114, "2021-11-25 12:00:00.123456", LocalDateTime.parse("2021-11-25T12:00:00.123456")),
            new Sample(1184, "2021-11-25 06:30:00+00", Instant.parse("2021-11-25T06:30:00Z")),
            new Sample(3904, "[2,10)", "[2,10)"),
            new Sample(1007, "{1,NULL}", Arrays.asList(1, null)),
            new Sample(3500, "happy", "happy"));

    @Test
    void valuesHavePostgresTypesInSnapshotAndLog() {
        List<Attribute> columns = new ArrayList<>(List.of(Attribute.key("id", Attribute.INTEGER)));
        Map<String, Object> row = new HashMap<>(Map.of("id", 1));
        for (Sample sample : SAMPLES) {
            columns.add(Attribute.value("c" + sample.oid, sample.oid));
            row.put("c" + sample.oid, sample.sent);
        }
        simulator.createTable("types", 1, columns.toArray(Attribute[]::new));
        simulator.begin().insert("types", row).commit();
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            simulator.begin().delete("types", Map.of("id", 1)).commit();
            simulator.begin().insert("types", row).commit();
            simulator.begin().insert("types", Map.of("id", 2)).commit();
            Map<String, ?> nulls = tap.take(3).get(2).value().toMap();
            for (Sample sample : SAMPLES) {
                for (ChangeRecord record : tap.all().subList(0, 3)) {
                    assertThat((Object) record.value().toMap().get("c" + sample.oid))
                            .isEqualTo(sample.expected);
                }
                assertThat(nulls).containsEntry("c" + sample.oid, null);
            }
        }
    }

    @Test
    void valueThatTheServerCouldNotConvertStopsTheSourceUnlessLeftOut() {
        simulator.createTable("odd", 1, Attribute.key("id", Attribute.INTEGER), Attribute.value("day", 1082));
        simulator.begin().insert("odd", Map.of("id", 1, "day", "")).commit();
        try (Tap tap = new Tap(source());
                Tap without = new Tap(source().setColumnExcludeList(".*\\.day"))) {
            assertStops(tap, "public.odd.day", "setColumnExcludeList");
            assertThat(events(without.takeSnapshot())).containsExactly("SYNC {id=1}");
        }
    }

    @Test
    void partialUpdateTellsNullFromNotSent() {
        load("items", 1, 1);
        try (Tap tap = new Tap(source().setPartialUpdates(true))) {
            tap.takeSnapshot();
            Map<String, Object> toNull = new HashMap<>(Map.of("id", 1));
            toNull.put("a", null);
            simulator.begin().update("items", toNull).commit();
            ChangeRecord update = tap.take(1).get(0);
            assertThat(update.value().toJson()).isEqualTo("{\"id\":1,\"a\":null}");
            assertThat(update.value().missingColumns()).containsExactly("b");
            assertThat(update.oldValue()).isNull();
        }
    }

    @Test
    void streamOfPartialUpdatesIsRefusedAtTheStart() {
        load("items", 1, 1);
        try (Tap tap = new Tap(source().setStreamId(simulator.createStream("EXPLICIT", "CHANGE", true)))) {
            assertStops(tap, "cannot start", "record type CHANGE", "PG_FULL");
            assertThat(tap.all()).isEmpty();
        }
    }

    @Test
    void mapKeepsItsValueWhenAPartialUpdateIsLetThrough() {
        load("items", 1, 1);
        IMap<Object, String> map = TestCluster.shared().member().getMap("partial");
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source().setPartialUpdates(true).build())
                .withoutTimestamps()
                .writeTo(CdcSinks.map(
                        map,
                        record -> record.key().toJson(),
                        record -> record.value().toJson()));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("the snapshot", () -> map.size() == 1);
            update("items", 1, 1);
            assertThat(Contract.messages(job.awaitFailure())).contains("PG_FULL");
            assertThat(map.values()).containsExactly("{\"id\":1,\"a\":0,\"b\":0}");
        } finally {
            map.destroy();
        }
    }

    @Test
    void staleColumnOfASecondUpdateIsNeverPassedOffAsCurrent() {
        assertThat(events(updateTwice())).containsExactly("UPDATE {id=1, a=1, b=0}", "UPDATE {id=1, b=2}");
    }

    @Test
    void secondUpdateIsWholeWhereTheServerSendsExactOldRows() {
        simulator.behaviour().exactBeforeImages = true;
        List<ChangeRecord> updates = updateTwice();
        assertThat(events(updates)).containsExactly("UPDATE {id=1, a=1, b=0}", "UPDATE {id=1, a=1, b=2}");
        assertThat(updates.get(1).oldValue().toMap())
                .isEqualTo(updates.get(0).value().toMap());
        assertThat(updates).map(ChangeRecord::transactionIndex).containsExactly(0L, 1L);
    }

    @Test
    void updateOfARowFromTheSameTransactionNeedsAFlagAndIsThenWhole() {
        load("items", 1, 0);
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            simulator
                    .begin()
                    .insert("items", Map.of("id", 1, "a", 0, "b", 7))
                    .update("items", Map.of("id", 1, "a", 1))
                    .delete("items", Map.of("id", 1))
                    .commit();
            assertStops(tap, "cdc_send_null_before_image_if_not_exists");
            simulator.behaviour().nullBeforeImages = true;
            tap.restart();
            assertThat(events(tap.take(3)))
                    .containsExactly("INSERT {id=1, a=0, b=7}", "UPDATE {id=1, a=1, b=7}", "DELETE {id=1, a=1, b=7}");
        }
    }

    @Test
    void exactOldRowsLiftTheLimitOnATransactionsSize() {
        simulator.behaviour().exactBeforeImages = true;
        simulator.createTable(
                "big",
                1,
                Attribute.key("id", Attribute.INTEGER),
                Attribute.value("a", Attribute.INTEGER),
                Attribute.value("note", Attribute.TEXT));
        try (Tap careful = new Tap(source());
                Tap trusting = new Tap(source().setExactOldRows(true))) {
            careful.takeSnapshot();
            trusting.takeSnapshot();
            simulator
                    .begin()
                    .insert("big", Map.of("id", 1, "a", 0, "note", "x".repeat(16 << 20)))
                    .update("big", Map.of("id", 1, "a", 1))
                    .commit();
            assertThat(careful.take(2).get(1).value().missingColumns()).containsExactly("note");
            assertThat(trusting.take(2).get(1).value().missingColumns()).isEmpty();
        }
    }

    private List<ChangeRecord> updateTwice() {
        load("items", 1, 1);
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            simulator
                    .begin()
                    .update("items", Map.of("id", 1, "a", 1))
                    .update("items", Map.of("id", 1, "b", 2))
                    .commit();
            return tap.take(2);
        }
    }
}
