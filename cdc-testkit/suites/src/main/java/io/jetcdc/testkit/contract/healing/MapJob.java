package io.jetcdc.testkit.contract.healing;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.MapClearedListener;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map, and the jobs that keep it one after another. They can run on members in other processes. */
final class MapJob implements AutoCloseable {
    private static final Pattern JET_LOST_THE_JOB = Pattern.compile(
            "JobNotFound|State for job|was supposed to contain snapshotId|snapshot.* (doesn't exist|is damaged)");

    final String name;
    private final TestCluster cluster;
    private final TestCluster mapCluster;
    private @Nullable TestJob job;

    MapJob(TestCluster cluster) {
        this(cluster, cluster, "map");
    }

    MapJob(TestCluster cluster, TestCluster mapCluster, String prefix) {
        this.cluster = cluster;
        this.mapCluster = mapCluster;
        this.name = prefix + "-" + UUID.randomUUID();
    }

    static String byId(ChangeRecord record) {
        return record.table() + " " + Table.idOf(record.key().toMap());
    }

    static Map<String, String> byId(Subject subject, Table... tables) {
        Map<String, String> entries = new HashMap<>();
        for (Table table : tables) {
            subject.read(table).forEach((id, row) -> entries.put(table.name() + " " + id, row.toString()));
        }
        return entries;
    }

    static String value(ChangeRecord record) {
        return Row.of(record).toString();
    }

    MapJob start(SqlSourceBuilder<?> source) {
        return start(ProcessingGuarantee.EXACTLY_ONCE, MapJob::byId, List.of(source.build()));
    }

    /** Cancels the job, if there is one, and submits another. */
    MapJob start(
            ProcessingGuarantee guarantee, FunctionEx<ChangeRecord, ?> key, List<StreamSource<ChangeRecord>> sources) {
        cancel();
        Pipeline pipeline = Pipeline.create();
        CdcSinks.Builder sink = CdcSinks.builder(name, key, MapJob::value);
        sources.stream()
                .map(source -> pipeline.readFrom(source).withoutTimestamps())
                .reduce(StreamStage::merge)
                .orElseThrow()
                .writeTo(
                        (mapCluster.equals(cluster) ? sink : sink.setRemoteCluster(mapCluster.clientConfig())).build());
        job = new TestJob(cluster, pipeline, guarantee);
        return this;
    }

    /** Does some work, and what an operator must if Jet turns out to have lost its own record of the job. Tells whether it had. */
    boolean resubmitIfLost(SqlSourceBuilder<?> source, Callable<?> work) throws Exception {
        try {
            work.call();
            return false;
        } catch (RuntimeException e) {
            if (!JET_LOST_THE_JOB.matcher(Contract.messages(e)).find()) {
                throw e;
            }
            start(source);
            return true;
        }
    }

    boolean catchUp() throws InterruptedException, TimeoutException {
        control().awaitCaughtUp(Wait.PATIENCE);
        return true;
    }

    void cancel() {
        if (job != null) {
            job.close();
        }
    }

    TestJob job() {
        return Objects.requireNonNull(job);
    }

    CdcControl control() {
        return CdcControl.of(cluster.member(), job().job());
    }

    IMap<String, String> map() {
        return mapCluster.member().getMap(name);
    }

    /** Asserts that the map is right as soon as {@code awaitCaughtUp} returns. */
    void assertEquals(Map<String, String> truth) throws InterruptedException, TimeoutException {
        catchUp();
        List<String> wrong = differences(truth);
        assertThat(wrong.stream().limit(5)).as("%d wrong entries", wrong.size()).isEmpty();
    }

    List<String> differences(Map<String, String> truth) {
        Map<String, String> cached = new HashMap<>(map());
        return Stream.concat(cached.keySet().stream(), truth.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(truth.get(key), cached.get(key)))
                .map(key -> "%s is %s, but %s in the map".formatted(key, truth.get(key), cached.get(key)))
                .toList();
    }

    /** Returns the keys that leave the map from now on, with {@code all} for a clear. */
    Set<String> watchRemovals() {
        Set<String> removed = ConcurrentHashMap.newKeySet();
        map().addEntryListener((EntryRemovedListener<String, String>) event -> removed.add(event.getKey()), false);
        map().addEntryListener((MapClearedListener) event -> removed.add("all"), false);
        return removed;
    }

    @Override
    public void close() {
        cancel();
        map().destroy();
    }
}
