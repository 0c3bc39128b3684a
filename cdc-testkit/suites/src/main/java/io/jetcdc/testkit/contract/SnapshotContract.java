package io.jetcdc.testkit.contract;

import static io.jetcdc.testkit.contract.Contract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import io.jetcdc.CdcException;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the snapshot is split, what it costs the database, and its stated limits. */
public interface SnapshotContract extends Contract {

    @Override
    SqlSubject subject();

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    default void snapshotKeepsToItsConnections(int cap) {
        load(ITEMS, 2_000);
        subject().analyze(ITEMS);
        Gate gate = new Gate(32);
        gate.closeAfter(0, Gate.SNAPSHOT_ROW);
        try (TestJob job =
                start(gate, subject().source().setSnapshotChunkSize(100).setSnapshotConnections(cap))) {
            job.await("every reader to be inside a query", () -> gate.waitingReaders() >= cap);
            job.await(
                    cap + " connections",
                    () -> subject().proxy().openConnections() <= cap + subject().catalogConnections());
            gate.open();
            job.await("streaming", gate::isStreaming);

            assertThat(gate.snapshotRows(ITEMS.name())).hasSize(cap);
        }
    }

    @ParameterizedTest
    @EnumSource(value = Table.Key.class, mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    default void readersGetEvenSharesWhateverTheKey(Table.Key key) {
        Table table = new Table("items", key);
        load(table, 2_000);
        subject().commit(Write.insert(table, Row.of(1L << 60, 1)));
        subject().analyze(table);
        Gate gate = new Gate(256);
        try (TestJob job =
                start(gate, subject().source().setSnapshotChunkSize(100).setSnapshotConnections(4))) {
            job.await("streaming", gate::isStreaming);

            Map<Integer, Long> shares = gate.snapshotRows(table.name());
            assertThat(shares.values().stream().mapToLong(n -> n).sum()).isEqualTo(2_001);
            assertThat(shares.values())
                    .hasSize(4)
                    .allSatisfy(rows -> assertThat(rows).isBetween(300L, 700L));
        }
    }

    @Test
    default void snapshotWritesNothing() {
        Writers.tablesFor(subject()).forEach(table -> load(table, 100));
        Object before = subject().writeMark();
        try (Tap tap = new Tap(subject().source().setSnapshotChunkSize(10))) {
            assertThat(tap.takeSnapshot()).hasSize(500);
        }
        assertThat(subject().writeMark()).isEqualTo(before);
    }

    @Test
    default void savedStateDoesNotGrowWithTheRows() {
        load(ITEMS, 0);
        subject().bulkLoad(ITEMS, 5_000);
        try (Tap tap = new Tap(subject().source().setSnapshotChunkSize(10))) {
            tap.take(100);
            long early = tap.largestState();
            assertThat(tap.takeSnapshot()).hasSize(4_900);

            // Eight bytes for each of the 500 chunks would break this.
            assertThat(tap.largestState()).isLessThan(early + 2_000);
        }
    }

    @Test
    default void interruptedKeylessTableIsTruncatedAndReadAgain() {
        load(new Table("keyless", Table.Key.NONE), 10);
        Gate gate = new Gate(1);
        gate.closeAfter(4, Gate.SNAPSHOT_ROW);
        try (Tap tap = new Tap(gate.guard(subject().source().build()))) {
            tap.take(4);
            tap.close();
            gate.open();
            tap.restart();
            List<ChangeRecord> again = tap.takeSnapshot();

            assertThat(again.get(0).operation()).isEqualTo(Operation.TRUNCATE);
            assertThat(events(again.subList(1, again.size())))
                    .hasSize(10)
                    .doesNotHaveDuplicates()
                    .allMatch(event -> event.startsWith("SYNC keyless"));
        }
    }

    @Test
    default void newPrimaryKeyInsideTheSnapshotStopsTheSource() {
        load(ITEMS, 10);
        Gate gate = new Gate(1);
        gate.closeAfter(4, Gate.SNAPSHOT_ROW);
        try (Tap tap =
                new Tap(gate.guard(subject().source().setSnapshotChunkSize(2).build()))) {
            tap.take(4);
            tap.close();
            subject().replaceKey(ITEMS, "version, id");
            gate.open();
            tap.restart();

            assertThatThrownBy(tap::takeSnapshot)
                    .isInstanceOf(CdcException.class)
                    .hasMessageContainingAll("items", "key", "Remedy");
            assertThat(tap.all()).hasSize(4);
        }
    }

    private static TestJob start(Gate gate, CdcSourceBuilder<?> source) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(gate.guard(source.build())).withoutTimestamps().writeTo(Sinks.noop());
        return new TestJob(TestCluster.shared(), pipeline);
    }
}
