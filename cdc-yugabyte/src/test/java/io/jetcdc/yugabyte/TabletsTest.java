package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.SimulatedTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TabletsTest extends SimulatorTest {
    @Test
    void recordsNameTheirTabletAndItsRange() {
        load("items", 3, 60);
        try (Tap tap = new Tap(source())) {
            List<String> ids = simulator.tablets("items");
            assertThat(tap.takeSnapshot().stream().map(ChangeRecord::tablet).distinct())
                    .containsExactlyInAnyOrder(
                            new Tablet(ids.get(0), "", "5555"),
                            new Tablet(ids.get(1), "5555", "aaaa"),
                            new Tablet(ids.get(2), "aaaa", ""));
            assertThat(simulator.forwardedCalls()).isZero();
        }
    }

    @Test
    void everyProcessorOfEveryMemberReadsTablets() {
        load("items", 12, 240);
        Gate gate = new Gate(32);
        Pipeline pipeline = Pipeline.create();
        List<ChangeRecord> records =
                TestJob.collect(pipeline.readFrom(gate.guard(source().build())).withoutTimestamps());
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("the snapshot", () -> records.size() == 240);
            assertThat(gate.snapshotRows("items")).containsOnlyKeys(0, 1, 2, 3);
        }
    }

    @Test
    void nothingIsAcknowledgedBeforeACheckpointHoldsIt() {
        load("items", 1, 1);
        List<ChangeRecord> records = new ArrayList<>();
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source().build(), List.of())) {
            Wait.until("streaming", () -> {
                records.addAll(run.poll(Duration.ZERO));
                run.checkpoint();
                return run.metric(Metric.STREAMING) > 0;
            });
            long acknowledged = simulator.acknowledged("items");
            update("items", 1, 1);
            long calls = simulator.callsToLeaders();
            Wait.until("the update and more calls", () -> {
                records.addAll(run.poll(Duration.ZERO));
                return records.size() == 2 && simulator.callsToLeaders() > calls + 5;
            });
            assertThat(simulator.acknowledged("items")).isEqualTo(acknowledged);

            run.checkpoint();
            Wait.until("the acknowledgement", () -> {
                run.poll(Duration.ZERO);
                return simulator.acknowledged("items") == acknowledged + 1;
            });
        }
    }

    @Test
    void watermarkWaitsForTheSlowestTablet() {
        simulator.behaviour().recordsPerAnswer = 1;
        load("busy", 1, 1);
        load("quiet", 1, 0);
        IntStream.rangeClosed(1, 40).forEach(a -> update("busy", 1, a));
        List<ChangeRecord> records = new ArrayList<>();
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.start(source().build())) {
            Wait.until("streaming", () -> {
                records.addAll(run.poll(Duration.ZERO));
                return run.metric(Metric.STREAMING) > 0;
            });
            simulator.faults().stall(true);
            for (int a = 41; a <= 60; a++) {
                long now = System.currentTimeMillis();
                Wait.until("the next millisecond", () -> System.currentTimeMillis() > now);
                update("busy", 1, a);
            }
            simulator.faults().stall(false);
            long written = System.currentTimeMillis();
            Wait.until("the watermark to pass all", () -> {
                long promised = run.watermark();
                for (ChangeRecord record : run.poll(Duration.ZERO)) {
                    assertThat(record.timestamp()).isGreaterThanOrEqualTo(promised);
                    records.add(record);
                }
                return run.watermark() > written;
            });
            assertThat(records).hasSize(21);
        }
    }

    @Test
    void splitsWithUnreadChangesKeepEachKeysOrder() {
        load("items", 1, 20);
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            tap.close();
            for (int a = 1; a <= 4; a++) {
                for (int id = 1; id <= 20; id++) {
                    update("items", id, a);
                }
                simulator.split("items");
            }
            tap.restart();
            List<ChangeRecord> changes = tap.take(80);
            assertThat(changes.stream().map(record -> record.tablet().id()).distinct())
                    .containsExactlyInAnyOrderElementsOf(simulator.tablets("items"));
            tap.all().stream()
                    .collect(Collectors.groupingBy(record -> record.key().toJson()))
                    .values()
                    .forEach(history -> {
                        assertThat(history)
                                .map(record -> (Object) record.value().toMap().get("a"))
                                .containsExactly(0, 1, 2, 3, 4);
                        assertThat(history)
                                .map(ChangeRecord::sequenceValue)
                                .isSorted()
                                .doesNotHaveDuplicates();
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 47})
    void restartInsideALargeTransactionAndThenASplitRepeatNothing(int delivered) {
        simulator.behaviour().writesPerAnswer = 20;
        simulator.behaviour().nullBeforeImages = true;
        load("items", 1, 0);
        try (Tap tap = new Tap(new Gate(1).guard(source().build()))) {
            tap.takeSnapshot();
            SimulatedTransaction large = simulator.begin();
            IntStream.rangeClosed(1, 50).forEach(id -> large.insert("items", Map.of("id", id, "a", 0, "b", id)));
            IntStream.rangeClosed(1, 50).forEach(id -> large.update("items", Map.of("id", id, "a", 1)));
            large.commit();
            tap.take(delivered);
            tap.close();
            simulator.split("items");
            tap.restart();
            tap.take(100 - delivered);
            insert("items", 51, 51);
            assertThat(events(tap.take(1))).containsExactly("INSERT {id=51, a=0, b=0}");
            assertThat(events(tap.all())).doesNotHaveDuplicates().contains("UPDATE {id=2, a=1, b=2}");
            assertThat(tap.all())
                    .allMatch(record -> record.value().missingColumns().isEmpty());
        }
    }

    @Test
    void splitDuringTheSnapshotRepeatsNothing() {
        simulator.behaviour().snapshotPageRows = 10;
        load("items", 1, 100);
        try (Tap tap = new Tap(source())) {
            tap.take(20);
            tap.close();
            update("items", 7, 1);
            simulator.split("items");
            tap.restart();
            assertThat(tap.takeBefore(record -> record.operation() == Operation.UPDATE))
                    .hasSize(80);
            assertThat(events(tap.all())).doesNotHaveDuplicates().endsWith("UPDATE {id=7, a=1, b=0}");
        }
    }

    @Test
    void nodesDieAndLeadersMove() {
        load("items", 3, 9);
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            for (int node = 1; node >= 0; node--) {
                simulator.killNode(node);
                for (int id = 1; id <= 9; id++) {
                    update("items", id, 10 + node);
                }
                assertThat(tap.take(9)).map(record -> record.key().toJson()).doesNotHaveDuplicates();
            }
            load("later", 1, 1);
            assertThat(tap.take(1).get(0).table()).isEqualTo("later");
            assertThat(tap.all()).hasSize(28);
        }
    }

    @Test
    void oneGivenTabletServerIsEnough() {
        load("items", 3, 30);
        try (Tap tap = new Tap(source().setTabletServerAddresses(simulator.tabletServerAddress(2)))) {
            assertThat(tap.takeSnapshot()).hasSize(30);
            assertThat(simulator.forwardedCalls()).isPositive();
        }
    }

    @Test
    void colocatedTablesShareOneLogAlsoWithOneMadeLater() {
        load("first", 0, 1);
        load("second", 0, 1);
        load("ignored", 0, 1);
        try (Tap tap = new Tap(source().setTableExcludeList("public.ignored"))) {
            assertThat(tap.takeSnapshot()).map(ChangeRecord::table).containsExactlyInAnyOrder("first", "second");
            simulator
                    .begin()
                    .update("second", Map.of("id", 1, "a", 1))
                    .update("ignored", Map.of("id", 1, "a", 1))
                    .delete("first", Map.of("id", 1))
                    .commit();
            assertThat(tap.take(2)).map(ChangeRecord::table).containsExactly("second", "first");
            load("third", 0, 2);
            assertThat(tap.take(2)).map(ChangeRecord::table).containsExactly("third", "third");
            tap.restart();
            update("third", 2, 5);
            assertThat(events(tap.take(1))).containsExactly("UPDATE {id=2, a=5, b=0}");
        }
    }

    @Test
    void rowsKeepTheColumnsOfTheirTimeThroughRestartsAndLostAnswers() {
        load("items", 1, 1);
        try (Tap tap =
                new Tap(new Gate(1).guard(source().setIncludeSchemaChanges(true).build()))) {
            tap.takeSnapshot();
            tap.close();
            update("items", 1, 1);
            simulator.addColumn("items", Attribute.value("c", Attribute.TEXT));
            simulator.begin().update("items", Map.of("id", 1, "c", "new")).commit();
            simulator.dropColumn("items", "b");
            update("items", 1, 2);
            for (int i = 0; i < 5; i++) {
                simulator.faults().loseNextAnswer("GetChanges");
                tap.restart();
                tap.take(1);
            }
            assertThat(events(tap.all()))
                    .containsExactly(
                            "SYNC {id=1, a=0, b=0}",
                            "UPDATE {id=1, a=1, b=0}",
                            "SCHEMA_CHANGE {}",
                            "UPDATE {id=1, a=1, b=0, c=new}",
                            "SCHEMA_CHANGE {}",
                            "UPDATE {id=1, a=2, c=new}");
        }
    }
}
