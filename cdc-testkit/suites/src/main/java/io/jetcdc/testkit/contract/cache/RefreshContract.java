package io.jetcdc.testkit.contract.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.Operation;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.Writers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Reading tables again under a running job. */
public interface RefreshContract extends Contract {

    @Override
    SqlSubject subject();

    @Test
    default void refreshMendsEveryShapeOfKeyUnderWrites() throws Exception {
        List<Table> keyed = Writers.tablesFor(subject()).stream()
                .filter(table -> table.key() != Table.Key.NONE)
                .toList();
        try (Writers writers = new Writers(subject(), keyed, 300, 9);
                Cache cache = new Cache(subject(), subject().source().setSnapshotChunkSize(70))) {
            cache.awaitSnapshot();
            cache.map.keySet().forEach(key -> cache.map.set(key, "stale"));
            writers.resume();
            writers.awaitCommits(5);

            cache.startRefresh(".*").get();

            writers.pause();
            cache.catchUp();
            cache.assertEquals(writers.tables().toArray(Table[]::new));
        }
    }

    @Test
    default void refreshGoesOnAfterARestartAndRemovesOnlyWhatIsGone() throws Exception {
        refreshAcrossARestart(ProcessingGuarantee.EXACTLY_ONCE);
    }

    @Test
    default void tableAddedToAResumedJobIsReadAndTheOthersAreNot() throws Exception {
        load(ITEMS, 300);
        load(OTHERS, 200);
        SqlSourceBuilder<?> source = subject().source().setTableIncludeList(".*[.]items");
        try (Cache cache = new Cache(subject(), source)) {
            cache.awaitSnapshot();
            cache.assertEquals(ITEMS);
            cache.suspend();
            subject().commit(Write.delete(ITEMS, 1), Write.delete(OTHERS, 1), Write.update(OTHERS, Row.of(2, 2)));

            source.setTableIncludeList(".*[.]items", ".*[.]others");
            cache.job.replaceFromSavedState(cache.pipeline());
            cache.awaitSnapshot();
            subject().commit(Write.update(OTHERS, Row.of(3, 2)));
            cache.catchUp();

            cache.assertEquals(ITEMS, OTHERS);
            assertThat(cache.rowsRead(ITEMS)).isEqualTo(300);
            assertThat(cache.rowsRead(OTHERS)).isEqualTo(199);
        }
    }

    @Test
    default void waitsAndRefreshesCoverTablesThatComeAndGo() throws Exception {
        load(ITEMS, 5);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.awaitSnapshot();
            load(OTHERS, 5);
            cache.catchUp();
            cache.assertEquals(ITEMS, OTHERS);

            subject().sql().execute("DROP TABLE " + OTHERS.name());
            cache.catchUp();
            cache.assertEquals(ITEMS);

            cache.map.set("items 0", "extra");
            cache.startRefresh(".*").get();
            cache.assertEquals(ITEMS);
        }
    }

    /** Stops a refresh in its middle, writes before and behind that point and to another table, and restarts the job. */
    default void refreshAcrossARestart(ProcessingGuarantee guarantee) throws Exception {
        int rows = 2_000;
        load(ITEMS, rows);
        try (Cache cache = new Cache(subject(), subject().source().setSnapshotChunkSize(200), guarantee)) {
            cache.awaitSnapshot();
            load(OTHERS, 3);
            cache.catchUp();
            cache.map.set("items 0", "extra");
            cache.map.set("items 5", "stale");
            cache.map.set("items 1500", "stale");
            Set<String> removed = cache.watchRemovals();

            cache.gate.closeAfter(1_100, Gate.SNAPSHOT_ROW);
            Future<?> refresh = cache.startRefresh(".*[.]items");
            cache.job.await("the middle of the refresh", () -> cache.gate.waitingReaders() > 0);
            cache.job.await("its first rows", () -> !"stale".equals(cache.map.get("items 5")));
            cache.awaitCheckpoint();
            subject().commit(Write.delete(ITEMS, 7), Write.delete(ITEMS, 1_900), Write.update(OTHERS, Row.of(1, 2)));
            cache.crash();

            cache.gate.closeAfter(0, record -> record.operation() == Operation.SYNC_END);
            cache.job.await("the end of the refresh", cache.gate::isClosed);
            Wait.until(
                    "the other table's change before that end",
                    () -> String.valueOf(cache.map.get("others 1")).startsWith("2 "));
            assertThat(refresh).isNotDone();
            cache.gate.open();
            refresh.get();

            cache.assertEquals(ITEMS, OTHERS);
            cache.job.await("the removals", () -> removed.size() >= 3);
            assertThat(removed).containsOnly("items 0", "items 7", "items 1900");
            if (guarantee == ProcessingGuarantee.EXACTLY_ONCE) {
                assertThat(cache.rowsRead(ITEMS)).as("rows read").isLessThan(2 * rows + 1_000);
            }
        }
    }
}
