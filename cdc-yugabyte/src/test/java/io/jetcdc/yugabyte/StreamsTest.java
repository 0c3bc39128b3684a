package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.retry.IntervalFunction;
import com.hazelcast.jet.retry.RetryStrategies;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.yugabyte.Attribute;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Creating, using and losing a stream. */
class StreamsTest extends SimulatorTest {
    @BeforeEach
    void load() {
        load("items", 2, 4);
    }

    @ParameterizedTest
    @EnumSource(names = {"EXACTLY_ONCE", "NONE"})
    void jobHasOneStreamThroughALostAnswerAndRestarts(ProcessingGuarantee guarantee) {
        String foreign = simulator.createStream("EXPLICIT", "PG_FULL", true);
        simulator.faults().loseNextAnswer("CreateCDCStream");
        Gate gate = new Gate(32);
        StreamSource<ChangeRecord> source = source().build();
        Pipeline pipeline = Pipeline.create();
        List<ChangeRecord> records =
                TestJob.collect(pipeline.readFrom(gate.guard(source)).withoutTimestamps());
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline, guarantee)) {
            job.await("streaming", () -> gate.isStreaming() && records.size() == 4);
            job.restart(guarantee != ProcessingGuarantee.NONE);
            int expected = guarantee == ProcessingGuarantee.NONE ? 8 : 4;
            job.await(
                    "streaming again",
                    () -> gate.executions() == 2 && gate.isStreaming() && records.size() == expected);
        }
        List<String> streams = YugabyteCdcSources.listStreams(source);
        assertThat(streams).hasSize(2).startsWith(foreign);
        YugabyteCdcSources.dropStream(source, streams.get(1));
        YugabyteCdcSources.dropStream(source, streams.get(1));
        assertThat(simulator.streams()).containsExactly(foreign);
    }

    @Test
    void sourceDropsOnlyTheStreamThatItCreated() {
        String given = simulator.createStream("EXPLICIT", "PG_FULL", true);
        for (StreamSource<ChangeRecord> source :
                List.of(source().build(), source().setStreamId(given).build())) {
            try (Tap tap = new Tap(source)) {
                tap.takeSnapshot();
            }
            CdcSources.captureOf(source).dropServerObjects();
            assertThat(simulator.streams()).containsExactly(given);
        }
        try (Tap tap = new Tap(source().setStartMode(StartMode.SNAPSHOT_ONLY))) {
            assertThat(tap.takeToEnd()).hasSize(4);
            assertThat(simulator.streams()).containsExactly(given);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyNewJobOnAGivenStreamGetsASnapshot(boolean streamHasSnapshot) {
        load("colocated", 0, 1);
        load("also", 0, 1);
        String stream = simulator.createStream("EXPLICIT", "PG_FULL", streamHasSnapshot);
        for (int job = 1; job <= 2; job++) {
            try (Tap tap = new Tap(source().setStreamId(stream))) {
                assertThat(tap.takeSnapshot()).hasSize(6);
                update("items", 1, job);
                update("also", 1, job);
                assertThat(events(tap.take(2))).containsOnly("UPDATE {id=1, a=" + job + ", b=0}");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givenStreamWithoutItsSnapshot(boolean streamHasSnapshot) {
        load("colocated", 0, 1);
        String stream = simulator.createStream("EXPLICIT", "PG_FULL", streamHasSnapshot);
        try (Tap tap = new Tap(source().setStreamId(stream).setStartMode(StartMode.STREAM_ONLY))) {
            assertThat(tap.takeSnapshot()).isEmpty();
            update("items", 1, 1);
            update("colocated", 1, 1);
            assertThat(events(tap.take(2))).containsOnly("UPDATE {id=1, a=1, b=0}");
        }
    }

    @Test
    void unusableStreamsAreRefused() {
        assertRefused("0".repeat(32), "There is no stream", "yb-admin");
        assertRefused(simulator.createStream("IMPLICIT", "PG_FULL", true), "IMPLICIT", "EXPLICIT");
        assertRefused(simulator.createStream("EXPLICIT", "PG_NOTHING", true), "PG_NOTHING", "PG_FULL");
    }

    @Test
    void expiredStream() {
        assertStopsAfter(simulator::expireStreams, "expired", "cdc_intent_retention_ms", "new stream");
    }

    @Test
    void droppedStream() {
        assertStopsAfter(
                () -> YugabyteCdcSources.dropStream(
                        source().build(), simulator.streams().get(0)),
                "dropped",
                "Remedy");
    }

    @Test
    void tableRemovedFromTheStream() {
        assertStopsAfter(() -> simulator.removeFromStreams("items"), "public.items", "not in stream", "Remedy");
    }

    @Test
    void droppedTable() {
        load("others", 1, 1);
        assertStopsAfter(() -> simulator.dropTable("others"), "public.others", "dropped", "setTableExcludeList");
    }

    @Test
    void damagedFrame() {
        simulator.faults().sendNext("GetChanges", Hex.bytes("7fffffff"));
        try (Tap tap = new Tap(source())) {
            assertStops(tap, "too large", "Remedy");
        }
    }

    @Test
    void logThatStaysUnfound() {
        try (Tap tap = new Tap(source().setTableIncludeList("public.items")
                .setReconnectBehavior(RetryStrategies.custom()
                        .intervalFunction(IntervalFunction.constant(1))
                        .build()))) {
            tap.takeSnapshot();
            for (int i = 0; i < 40; i++) {
                simulator.faults().failNext("GetChanges", 1, 1, "Failed to read ops");
            }
            assertStops(tap, "Failed to read ops", "no longer retained", "Remedy");
        }
    }

    @Test
    void stateFromBeforeAnAcknowledgement() {
        StreamSource<ChangeRecord> source = source().build();
        List<byte[]> old;
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source, List.of())) {
            Wait.until("streaming", () -> step(run) && run.metric(Metric.STREAMING) > 0);
            old = run.checkpoint();
            long acknowledged = simulator.acknowledged("items");
            update("items", 1, 1);
            Wait.until("the acknowledgement", () -> step(run) && simulator.acknowledged("items") > acknowledged);
        }
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source, old)) {
            assertThatThrownBy(() -> Wait.until("the failure", () -> !step(run)))
                    .hasMessageContainingAll("no longer retained", "Remedy");
        }
        StreamSource<ChangeRecord> other = source().setStreamId(simulator.createStream("EXPLICIT", "PG_FULL", true))
                .build();
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(other, old)) {
            assertThatThrownBy(() -> Wait.until("the failure", () -> !step(run)))
                    .hasMessageContainingAll("saved state is of stream", "Remedy");
        }
    }

    @Test
    void tableWithoutAKeyIsAnErrorOnlyIfItWasAskedFor() {
        simulator.createTable("keyless", 1, Attribute.value("a", Attribute.INTEGER));
        try (Tap all = new Tap(source());
                Tap asked = new Tap(source().setTableIncludeList("public.items", "public.keyless"))) {
            assertThat(all.takeSnapshot()).hasSize(4);
            assertStops(asked, "public.keyless", "primary key");
            assertThat(simulator.streams()).hasSize(1);
        }
    }

    private static boolean step(StandaloneRun<ChangeRecord> run) {
        run.poll(Duration.ZERO);
        return run.checkpoint() != null;
    }

    private void assertRefused(String stream, String... words) {
        try (Tap tap = new Tap(source().setStreamId(stream).setPartialUpdates(true))) {
            assertStops(tap, words);
        }
    }

    private void assertStopsAfter(Runnable event, String... words) {
        try (Tap tap = new Tap(source())) {
            tap.takeSnapshot();
            event.run();
            assertStops(tap, words);
            // Nor does a restart carry on.
            tap.restart();
            assertStops(tap, words);
        }
    }
}
