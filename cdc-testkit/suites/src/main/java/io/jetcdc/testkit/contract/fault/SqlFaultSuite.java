package io.jetcdc.testkit.contract.fault;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.DatabaseServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults of a database with one log, on a real server. */
public abstract class SqlFaultSuite extends FaultSuite {

    private @Nullable DatabaseServer server;

    /** Starts a private server; one that is to have a replica gets the settings for that. */
    protected abstract DatabaseServer startServer(boolean replicated);

    protected abstract SqlSubject open(DatabaseServer server);

    /** Returns the ways in which a position can vanish, other than with its server. */
    protected abstract List<Loss> losses();

    @Override
    protected final SqlSubject open() {
        if (server == null) {
            server = startServer(false);
        }
        return open(server);
    }

    @AfterAll
    final void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void checkerSeesRepeatsWithoutTheHandOverFilter() {
        try (SqlSubject subject = open();
                Trial trial = new Trial(subject, cluster(), Map.of(), SEED, BlindDialect::blind)) {
            trial.runToStreaming();
            trial.job.await("a repeated record", () -> trial.checker().counts().repeated() > 0);
        }
    }

    /** The new job finds its map filled, and yet goes on with a snapshot that no sweep will follow. */
    @Test
    void jobFromSavedStateTakesBackTheSnapshotRowsThatNoCheckpointCovers() throws Exception {
        Gate gate = new Gate(10);
        Checkpoints checkpoints = new Checkpoints();
        IMap<Long, Long> map = cluster().member().getMap(UUID.randomUUID().toString());
        try (SqlSubject subject = open()) {
            subject.create(Contract.ITEMS);
            subject.bulkLoad(Contract.ITEMS, 1_000);
            Pipeline pipeline = intoMap(subject, gate, map);
            checkpoints.attachTo(pipeline);
            gate.closeAfter(100, Gate.SNAPSHOT_ROW);
            try (TestJob job = new TestJob(cluster(), pipeline)) {
                job.await("the first rows", () -> gate.isClosed() && !map.isEmpty());
                suspend(job);
                checkpoints.hold();
                gate.closeAfter(400, Gate.SNAPSHOT_ROW);
                job.replaceFromSavedState();
                job.await("more rows", () -> gate.isClosed() && map.size() > 300);

                subject.sql().execute("DELETE FROM items WHERE id % 2 = 0");
                int executions = gate.executions();
                job.restart(false);
                job.await("the restart", () -> gate.executions() > executions);
                checkpoints.release();
                // The first job stopped at its export, so no refresh may be needed.
                gate.closeAfter(0, record -> record.operation() == Operation.SYNC_BEGIN);
                CdcControl.of(cluster().member(), job.job()).awaitCaughtUp(Wait.PATIENCE);

                assertThat(map.keySet()).hasSize(500).allMatch(id -> id % 2 == 1);
            }
        } finally {
            map.destroy();
        }
    }

    /** The first job has written rows that its export knows nothing of, and the second will never read them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jobFromAnOlderExportRemovesWhatItsPredecessorWroteLater(boolean suspendedAgain) throws Exception {
        startFromAnOlderExport(suspendedAgain, 400, (subject, gate) -> gate.closeAfter(100, Gate.SNAPSHOT_ROW));
    }

    /** The export is taken where {@code setUp} has the gate close, and the first job then reads up to {@code laterRows}. */
    protected final void startFromAnOlderExport(
            boolean suspendedAgain, int laterRows, BiConsumer<SqlSubject, Gate> setUp) throws Exception {
        Gate gate = new Gate(10);
        IMap<Long, Long> map = cluster().member().getMap(UUID.randomUUID().toString());
        try (SqlSubject subject = open()) {
            subject.create(Contract.ITEMS);
            subject.bulkLoad(Contract.ITEMS, 1_000);
            Pipeline pipeline = intoMap(subject, gate, map);
            setUp.accept(subject, gate);
            try (TestJob job = new TestJob(cluster(), pipeline)) {
                job.await("the gate", gate::isClosed);
                suspend(job);
                String export = job.export();
                gate.closeAfter(laterRows, Gate.SNAPSHOT_ROW);
                job.job().resume();
                job.await("more rows", () -> map.size() > 300);
                if (suspendedAgain) {
                    suspend(job);
                }
                job.close();

                subject.sql().execute("DELETE FROM items WHERE id % 2 = 0");
                gate.open();
                job.replaceFrom(export, pipeline);
                CdcControl.of(cluster().member(), job.job()).awaitCaughtUp(Wait.PATIENCE);

                assertThat(map.size()).isEqualTo(500);
                assertThat(map.keySet()).allMatch(id -> id % 2 == 1);
            }
        } finally {
            map.destroy();
        }
    }

    private static Pipeline intoMap(SqlSubject subject, Gate gate, IMap<Long, Long> map) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(gate.guard(subject.source().build()))
                .withoutTimestamps()
                .writeTo(CdcSinks.map(
                        map,
                        record -> Table.idOf(record.key().toMap()),
                        record -> Row.of(record).version()));
        return pipeline;
    }

    private static void suspend(TestJob job) {
        job.awaitStatus(JobStatus.RUNNING);
        job.job().suspend();
        job.awaitStatus(JobStatus.SUSPENDED);
    }

    @Tag("soak")
    @ParameterizedTest
    @EnumSource(Phase.class)
    void replicaIsPromoted(Phase phase) {
        try (DatabaseServer primary = startServer(true);
                SqlSubject subject = open(primary).withReplica()) {
            assertClean(subject, Map.of(phase, Fault.PROMOTION), SEED + phase.ordinal());
        }
    }

    @ParameterizedTest
    @MethodSource("losses")
    void positionThatIsGoneStopsTheSource(Loss loss) {
        try (SqlSubject subject = open()) {
            assertStops(subject, loss.cause(), () -> loss.action().accept(subject));
        }
    }

    @Test
    void otherServerAtTheSameAddressStopsTheSource() {
        try (SqlSubject subject = open();
                DatabaseServer other = startServer(false)) {
            assertStops(subject, "(?i)(another|different|other) server", () -> {
                var twin = other.createDatabase(subject.database());
                twin.execute(
                        subject.definition(ITEMS),
                        "INSERT INTO items SELECT n, 1, 'of the other server' FROM " + subject.series(5_000));
                subject.proxy().pointTo(other.port());
            });
        }
    }

    @Test
    void restartInsideASnapshotRepeatsNoRowAndLeavesNoDeletedRowInTheMap() {
        try (SqlSubject subject = open()) {
            new Scenarios(subject, cluster()).restartInsideSnapshot();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "NONE"})
    void mapIsRightAfterRestartsUnderAWeakerGuarantee(ProcessingGuarantee guarantee) {
        try (SqlSubject subject = open()) {
            new Scenarios(subject, cluster()).restartInsideSnapshotAndLog(guarantee);
        }
    }

    @Test
    void restartInsideABulkLoadLosesNoRow() {
        try (SqlSubject subject = open()) {
            new Scenarios(subject, cluster()).restartInsideBulkLoad();
        }
    }

    @Test
    void restartAfterATableWasAddedLeavesNoDeletedRowInTheMap() {
        try (SqlSubject subject = open()) {
            new Scenarios(subject, cluster()).restartAfterATableWasAdded();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void restartUnderBackpressureDoesNotWaitForTheBacklog(boolean graceful) {
        try (SqlSubject subject = open()) {
            new Scenarios(subject, cluster()).restartUnderBackpressure(graceful);
        }
    }

    /** Loses the positions of a job that is reconnecting and of a source that is down, with a change in the gap. */
    private void assertStops(SqlSubject subject, String cause, Runnable loss) {
        subject.create(ITEMS);
        subject.commit(Write.insert(ITEMS, Row.of(1, 1)));
        Pipeline pipeline = Pipeline.create();
        List<ChangeRecord> delivered =
                TestJob.collect(pipeline.readFrom(subject.source().build()).withoutTimestamps());
        try (Tap tap = new Tap(subject.source());
                TestJob job = new TestJob(cluster(), pipeline)) {
            tap.takeSnapshot();
            job.await("the snapshot", () -> delivered.size() == 1);
            subject.commit(Write.update(ITEMS, Row.of(1, 2)));
            tap.take(1);
            job.await("the first change", () -> delivered.size() == 2);
            tap.close();
            subject.proxy().cut();
            subject.commit(Write.update(ITEMS, Row.of(1, 3)));
            loss.run();
            subject.commit(Write.update(ITEMS, Row.of(1, 4)));
            subject.restoreNetwork();
            tap.restart();

            Throwable onRestart = catchThrowable(() -> tap.take(1));
            assertThat(onRestart).isInstanceOf(CdcException.class);
            for (Throwable failure : List.of(onRestart, job.awaitFailure())) {
                assertThat(Contract.messages(failure)).containsPattern(cause).contains("Remedy");
            }
            assertThat(delivered).hasSize(2);
        }
    }
}
