package io.jetcdc.testkit.contract.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.impl.JobRepository;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.MapClearedListener;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.CdcVerifier;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Verification;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** A job that mirrors every table of its source into one map, under keys such as {@code items 7}. */
final class Cache implements AutoCloseable {
    final TestCluster cluster = TestCluster.shared();
    final IMap<String, String> map = cluster.member().getMap(UUID.randomUUID().toString());
    final Gate gate = new Gate(256);
    final TestJob job;

    private final Subject subject;
    private final CdcSourceBuilder<?> source;

    Cache(Subject subject, CdcSourceBuilder<?> source) {
        this(subject, source, ProcessingGuarantee.EXACTLY_ONCE);
    }

    Cache(Subject subject, CdcSourceBuilder<?> source, ProcessingGuarantee guarantee) {
        this.subject = subject;
        this.source = source;
        this.job = new TestJob(cluster, pipeline(), guarantee);
    }

    static String key(Table table, long id) {
        return table.name() + " " + id;
    }

    static String key(ChangeRecord record) {
        return record.table() + " " + Table.idOf(record.key().toMap());
    }

    static String value(ChangeRecord record) {
        return text(Row.of(record));
    }

    static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Returns the pipeline for the source's builder as it is now. Rebalancing reorders the records on their way. */
    Pipeline pipeline() {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(gate.guard(source.build()))
                .withoutTimestamps()
                .rebalance()
                .map(record -> record)
                .writeTo(CdcSinks.map(map, Cache::key, Cache::value));
        return pipeline;
    }

    CdcControl control() {
        return CdcControl.of(cluster.member(), job.job());
    }

    void awaitSnapshot() throws InterruptedException, TimeoutException {
        control().awaitSnapshot(Wait.PATIENCE);
    }

    void catchUp() throws InterruptedException, TimeoutException {
        control().awaitCaughtUp(Wait.PATIENCE);
    }

    Future<?> startRefresh(String pattern) {
        return inBackground(() -> {
            control().refresh(pattern, Wait.PATIENCE);
            return true;
        });
    }

    void suspend() {
        job.awaitStatus(JobStatus.RUNNING);
        job.job().suspend();
        job.awaitStatus(JobStatus.SUSPENDED);
    }

    /** Restarts with no last checkpoint, and waits for the new execution. */
    void crash() {
        int executions = gate.executions();
        job.restart(false);
        job.await("the restart", () -> gate.executions() > executions);
    }

    /** Waits for a checkpoint that began after this call. */
    void awaitCheckpoint() {
        JobRepository jobs = new JobRepository(cluster.member());
        long target = jobs.getJobExecutionRecord(job.job().getId()).snapshotId() + 2;
        job.await(
                "a checkpoint",
                () -> jobs.getJobExecutionRecord(job.job().getId()).snapshotId() >= target);
    }

    /** Returns how many rows of a table all snapshots and refreshes have read. */
    long rowsRead(Table table) {
        return gate.snapshotRows(table.name()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    CdcVerifier verifier() {
        return CdcVerifier.of(source.build(), map.getName(), Cache::key, Cache::value);
    }

    Verification verify(CdcVerifier verifier) throws InterruptedException, TimeoutException {
        return verifier.verify(cluster.member(), job.job(), Wait.PATIENCE);
    }

    /** Returns the keys that leave the map from now on, with {@code all} for a clear. */
    Set<String> watchRemovals() {
        Set<String> removed = ConcurrentHashMap.newKeySet();
        map.addEntryListener((EntryRemovedListener<String, String>) event -> removed.add(event.getKey()), false);
        map.addEntryListener((MapClearedListener) event -> removed.add("all"), false);
        return removed;
    }

    /** Checks at once, without waiting, that the map holds these tables and nothing else. */
    void assertEquals(Table... tables) {
        assertThat(differences(tables).stream().limit(5)).isEmpty();
    }

    List<String> differences(Table... tables) {
        Map<String, String> truth = new HashMap<>();
        for (Table table : tables) {
            subject.read(table).forEach((id, row) -> truth.put(key(table, id), text(row)));
        }
        Map<String, String> cached = new HashMap<>(map);
        Set<String> keys = new HashSet<>(cached.keySet());
        keys.addAll(truth.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(truth.get(key), cached.get(key)))
                .map(key -> "%s is %s, but %s in the map".formatted(key, truth.get(key), cached.get(key)))
                .toList();
    }

    @Override
    public void close() {
        gate.open();
        job.close();
        map.destroy();
    }

    private static String text(Row row) {
        return row.version() + " " + row.note();
    }
}
