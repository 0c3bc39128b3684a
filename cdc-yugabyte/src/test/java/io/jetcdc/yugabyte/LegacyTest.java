package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.SharedFiles;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.Message;
import io.jetcdc.testkit.yugabyte.SimulatedTransaction;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The per-table streams of 2022. */
class LegacyTest extends SimulatorTest {
    /** The field number of each name in the recording, which is Go's JSON view of the messages. */
    private static final Map<String, Integer> FIELDS = Map.ofEntries(
            Map.entry("records", 4),
            Map.entry("checkpoint", 5),
            Map.entry("checkpoint.op_id", 1),
            Map.entry("op_id.term", 1),
            Map.entry("op_id.index", 2),
            Map.entry("records.time", 1),
            Map.entry("records.operation", 2),
            Map.entry("records.key", 3),
            Map.entry("records.changes", 4),
            Map.entry("records.transaction_state", 7),
            Map.entry("records.partition", 9),
            Map.entry("key.key", 1),
            Map.entry("key.value", 2),
            Map.entry("changes.key", 1),
            Map.entry("changes.value", 2),
            Map.entry("value.Int16Value", 2),
            Map.entry("value.StringValue", 7),
            Map.entry("transaction_state.transaction_id", 1),
            Map.entry("transaction_state.tablets", 3),
            Map.entry("transaction_state.commit_hybrid_time", 4),
            Map.entry("partition.partition_key_start", 2),
            Map.entry("partition.partition_key_end", 3));

    @BeforeEach
    void beOld() {
        simulator.behaviour().legacy = true;
    }

    @Override
    YugabyteCdcSources.Builder source() {
        return super.source().setLegacyStreams(true).setPartialUpdates(true);
    }

    /** The answers of a real server, as published by Radek Gruchalski. Each repeats the one before. */
    @Test
    void threeRecordedAnswersGiveThreeChanges() throws IOException {
        List<Object> answers =
                JSON.std.listFrom(SharedFiles.get("yugabyte/recorded-2022.json").toFile());
        simulator.createTable(
                "region",
                1,
                Attribute.key("region_id", Attribute.SMALLINT),
                Attribute.value("region_description", Attribute.TEXT));
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            for (Object answer : answers) {
                simulator.faults().answerNext("GetChanges", message("", answer));
                tap.take(1);
                tap.restart();
            }
            simulator.faults().answerNext("GetChanges", message("", answers.get(2)));
            tap.readUntil("the last answer again", () -> simulator.faults().isSpent("GetChanges"));
            simulator.faults().sendNext("GetChanges", Hex.bytes("ffffffff"));
            assertStops(tap, "damaged");

            assertThat(events(tap.all()))
                    .containsExactly(
                            "UPDATE {region_id=5, region_description=test}",
                            "UPDATE {region_id=5, region_description=new value}",
                            "DELETE {region_id=5}");
            assertThat(tap.all())
                    .map(record -> record.transactionId() + " " + record.timestamp())
                    .containsExactly(
                            "e5fdde47-e38a-49b5-9a39-80d613e15121 1645569881274",
                            "07b13087-64ba-4665-bb4f-d474931fc94b 1645570587412",
                            "c3f3b30e-9939-4d04-99ad-2391da5cfaca 1645571233181");
        }
    }

    @Test
    void writesWaitForTheirApplyThroughARestartAndAbortedOnesNeverCome() {
        load("items", 1, 2);
        try (Tap tap = new Tap(source())) {
            tap.take(2);
            SimulatedTransaction slow = simulator.begin().update("items", Map.of("id", 1, "a", 1));
            simulator.begin().delete("items", Map.of("id", 2));
            insert("items", 3, 3);
            assertThat(events(tap.take(1))).containsExactly("UPDATE {id=3, a=0, b=0}");
            tap.readUntil("all to be acknowledged", () -> simulator.acknowledged("items") == 7);
            tap.restart();
            slow.commit();
            simulator.addColumn("items", Attribute.value("c", Attribute.TEXT));
            simulator.begin().update("items", Map.of("id", 2, "c", "x")).commit();
            simulator.begin().delete("items", Map.of("id", 3)).commit();
            List<ChangeRecord> later = tap.take(3);
            assertThat(events(later)).containsExactly("UPDATE {id=1, a=1}", "UPDATE {id=2, c=x}", "DELETE {id=3}");
            assertThat(later.get(1).value().missingColumns()).containsExactly("a", "b");
            assertThat(simulator.streams()).hasSize(1);
        }
    }

    @Test
    void readingAcknowledgesNothingBeforeACheckpointAndRepeatsNothing() {
        load("items", 1, 2);
        List<ChangeRecord> records = new ArrayList<>();
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source().build(), List.of())) {
            Wait.until("many calls", () -> {
                records.addAll(run.poll(Duration.ZERO));
                return records.size() >= 2 && simulator.callsToLeaders() > 10;
            });
            assertThat(records).hasSize(2);
            assertThat(simulator.acknowledged("items")).isZero();
        }
    }

    @Test
    void transactionTooLargeToHoldStopsTheSourceOnlyIfItCommits() {
        simulator.createTable(
                "big", 1, Attribute.key("id", Attribute.INTEGER), Attribute.value("note", Attribute.TEXT));
        try (Tap tap = new Tap(source())) {
            SimulatedTransaction large = simulator.begin().insert("big", Map.of("id", 1, "note", "x".repeat(17 << 20)));
            simulator.begin().insert("big", Map.of("id", 2)).commit();
            assertThat(events(tap.take(1))).containsExactly("UPDATE {id=2}");
            large.commit();
            assertStops(tap, "16 MiB", "Remedy");
        }
    }

    @Test
    void givenStreamIsReadForItsTableAlone() {
        load("items", 1, 1);
        load("others", 1, 1);
        try (Tap tap = new Tap(source().setTableIncludeList("public.items"))) {
            tap.takeSnapshot();
        }
        String stream = simulator.streams().get(0);
        try (Tap tap = new Tap(source().setStreamId(stream));
                Tap wrong = new Tap(source().setStreamId(stream).setTableIncludeList("public.others"))) {
            insert("others", 2, 2);
            insert("items", 2, 2);
            assertThat(tap.takeBefore(record -> record.key().toJson().contains("2")))
                    .hasSizeLessThan(2);
            assertThat(tap.all()).map(ChangeRecord::table).containsOnly("items");
            assertStops(wrong, "not captured");
        }
    }

    @Test
    void wrongGenerationOfServerIsNamed() {
        load("items", 1, 0);
        try (Tap tap = new Tap(super.source())) {
            assertStops(tap, "setLegacyStreams");
        }
        simulator.behaviour().legacy = false;
        try (Tap tap = new Tap(source())) {
            assertStops(tap, "setLegacyStreams");
        }
    }

    private static Message message(String parent, Object json) {
        Map<?, ?> fields = (Map<?, ?>) json;
        Message message = new Message();
        ((Map<?, ?>) (fields.containsKey("Value") ? fields.get("Value") : fields)).forEach((name, values) -> {
            int field = FIELDS.get(parent.isEmpty() ? name : parent + "." + name);
            for (Object value : values instanceof List<?> list ? list : List.of(values)) {
                if (name.equals("commit_hybrid_time")) {
                    message.fixed64(field, (Long) value);
                } else if (value instanceof Number number) {
                    message.number(field, number.longValue());
                } else if (value instanceof String base64) {
                    message.bytes(field, Base64.getDecoder().decode(base64));
                } else {
                    message.message(field, message((String) name, value));
                }
            }
        });
        return message;
    }
}
