package io.jetcdc.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.internal.sink.MapSinkSettings;
import io.jetcdc.internal.sink.MemoryCluster;
import io.jetcdc.internal.spi.ControlCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One seeded run of writers, DDL and faults against the real capture and sink, after which the map must be right. */
final class History {
    private static final int MAX_STEPS_TO_CATCH_UP = 3_000;

    /** Takes from the product one of its defences, to show that the model notices. */
    enum Weakness {
        NONE,
        /** A new job's sources do not learn what the map holds. */
        NO_HOLDINGS,
        /** Losses and merges leave the canaries alone. */
        NO_CANARIES,
        /** Records do not name their source. */
        NO_SOURCE_NAMES,
        /** The sink has only one row's word for each entry. */
        NO_CLAIMS,
        /** A restart forgets the snapshot rows after the checkpoint. */
        NO_UNDO
    }

    final Random random;
    final Map<String, MemoryServer> servers = new TreeMap<>();
    final MemoryCluster cluster;
    final Map<String, List<byte[]>> kept = new HashMap<>();
    final Map<String, String> keptBy = new HashMap<>();
    final int checkpointOdds;
    MapSinkSettings sink;
    long nanos;

    private final Weakness weakness;
    private final boolean remote;
    private final boolean nullableCodes;
    private final List<String> story = new ArrayList<>();
    private final Set<Object> steadyKeys = new HashSet<>();
    private KeyKind keys;
    private Execution execution;
    private Runnable merge;
    private long splitAt;
    private int names;

    History(long seed, Weakness weakness) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.weakness = weakness;
        keys = KeyKind.values()[random.nextInt(KeyKind.values().length)];
        nullableCodes = keys == KeyKind.UNIQUE_COLUMN_OR_ELSE_KEY;
        remote = random.nextInt(3) == 0;
        checkpointOdds = 1 + random.nextInt(3);
        cluster = new MemoryCluster(random, remote);
        cluster.blind = weakness == Weakness.NO_CANARIES;
        cluster.onRemoval =
                key -> assertThat(steadyKeys).as("the rows that never change").doesNotContain(key);
        int tables = 1 + random.nextInt(2);
        for (int n = random.nextInt(3) == 0 ? 2 : 1; n > 0; n--) {
            servers.put("shard" + n, new MemoryServer(random, n, tables, nullableCodes));
        }
    }

    /** Returns what happened, for a failure's message. */
    String story() {
        return (remote ? "remote, " : "") + servers.size() + " sources: " + story;
    }

    void run() {
        try {
            submit(false);
            for (int round = 1 + random.nextInt(2); round > 0; round--) {
                for (int steps = 10 + random.nextInt(40); steps > 0; steps--) {
                    disturb();
                    step();
                }
                catchUp();
                Set<Map.Entry<Object, Object>> surplus =
                        new HashSet<>(cluster.contents().entrySet());
                Set<Map.Entry<Object, Object>> missing =
                        new HashSet<>(expected(row -> true).entrySet());
                surplus.removeIf(missing::remove);
                assertThat("surplus " + surplus + ", missing " + missing).isEqualTo("surplus [], missing []");
                steadyKeys.addAll(expected(row -> (Integer) row[0] % 100 == MemoryServer.STEADY)
                        .keySet());
                story.add("equal");
            }
        } finally {
            execution.end();
        }
    }

    ChangeRecord onTheWay(ChangeRecord record) {
        RowChange change = (RowChange) record;
        if (weakness == Weakness.NO_SOURCE_NAMES) {
            Provenance nameless = Provenance.of("shard1", change.sequenceSource());
            return RowChange.of(
                    change.operation(),
                    change.tableSchema(),
                    change.before(),
                    change.after(),
                    0,
                    change.sequenceValue(),
                    nameless);
        }
        return record;
    }

    private void disturb() {
        MemoryServer server = List.copyOf(servers.values()).get(random.nextInt(servers.size()));
        int dice = random.nextInt(100);
        if (dice < 55) {
            server.write();
        } else if (dice < 59) {
            story.add("DDL");
            server.migrate();
        } else if (dice < 61) {
            execution.sources.forEach(SteppedSource::disconnect);
        } else if (dice < 62) {
            story.add("refresh");
            execution.job.requests.put("refresh " + ++names, ControlCommand.REFRESH.with(".*"));
        } else if (dice < 65) {
            restart("restart");
        } else if (dice < 67) {
            cluster.crashWithin(random.nextInt(6));
        } else if (dice < 70) {
            redeploy();
        } else if (dice < 71) {
            lose();
        } else if (dice < 72 && merge == null && cluster.hasCanary(0)) {
            merge = cluster.split(0);
            splitAt = nanos;
            membersChanged("split");
        }
    }

    private void lose() {
        boolean everything = random.nextInt(3) == 0;
        boolean sideMaps = everything || random.nextBoolean();
        int one = random.nextInt(MemoryCluster.PARTITIONS);
        IntStream.range(0, MemoryCluster.PARTITIONS)
                .filter(partition -> everything || partition == one)
                .forEach(partition -> cluster.lose(partition, sideMaps));
        steadyKeys.clear();
        cluster.changeMembers();
        membersChanged(everything ? "all lost" : sideMaps ? "partition lost with side maps" : "partition lost");
    }

    private void membersChanged(String event) {
        if (remote) {
            story.add(event);
        } else {
            restart(event);
        }
    }

    private void redeploy() {
        execution.end();
        for (int writes = random.nextInt(4); writes > 0; writes--) {
            servers.values().forEach(random.nextInt(4) == 0 ? MemoryServer::migrate : MemoryServer::write);
        }
        boolean resumes = kept.size() == servers.size() && random.nextBoolean();
        if (!resumes && !nullableCodes && random.nextInt(4) == 0) {
            keys = KeyKind.values()[random.nextInt(KeyKind.values().length)];
            steadyKeys.clear();
        }
        submit(resumes);
    }

    private void submit(boolean resumes) {
        ProcessingGuarantee guarantee =
                ProcessingGuarantee.values()[resumes ? 1 + random.nextInt(2) : random.nextInt(3)];
        story.add((resumes ? "resume " : "submit ") + guarantee + " " + keys);
        sink = new MapSinkSettings("map", remote ? "" : null, keys.function, History::valueOf, false, false);
        start(new MemoryJob(
                "job" + ++names,
                guarantee,
                List.copyOf(servers.keySet()),
                resumes ? Set.copyOf(keptBy.values()) : Set.of()));
    }

    private void restart(String why) {
        story.add(why);
        execution.end();
        start(execution.job);
    }

    private void start(MemoryJob job) {
        if (job.holdings == null || job.guarantee == ProcessingGuarantee.NONE) {
            job.holdings = weakness == Weakness.NO_HOLDINGS ? new MapContents(false, Map.of()) : cluster.holdings();
        }
        if (weakness == Weakness.NO_UNDO) {
            job.notes.keySet().removeIf(name -> name.startsWith("sink/undo"));
        }
        execution = new Execution(this, job, "execution" + ++names);
    }

    private void step() {
        nanos += TimeUnit.MILLISECONDS.toNanos(random.nextInt(200));
        servers.values().stream()
                .filter(server -> random.nextBoolean())
                .forEach(server -> server.visible = server.log.size());
        if (weakness == Weakness.NO_CLAIMS) {
            cluster.forgetClaims();
        }
        // A member is away for longer than a sink takes to notice.
        if (merge != null && nanos - splitAt > TimeUnit.SECONDS.toNanos(4) && random.nextInt(5) == 0) {
            merge.run();
            merge = null;
            story.add("merge");
        }
        try {
            execution.step();
        } catch (MemoryCluster.Crash | RestartableException e) {
            restart(e instanceof RestartableException ? "restart by the sink" : "crash in a write");
        }
    }

    /** Does what {@code awaitCaughtUp} does. Without checkpoints nothing proves that, and it takes a quiet spell. */
    private void catchUp() {
        cluster.crashWithin(-1);
        servers.values().forEach(server -> server.visible = server.log.size());
        stepUntil(() -> merge == null);
        MemoryJob job = execution.job;
        boolean lacking;
        do {
            lacking = job.progress == null || !job.progress.waitsFor().isEmpty();
            String id = "wait " + ++names;
            job.requests.put(id, ControlCommand.AWAIT_CAUGHT_UP.with(""));
            stepUntil(() -> job.isAnswered(id));
            job.requests.remove(id);
            if (job.guarantee == ProcessingGuarantee.NONE) {
                long end = nanos + TimeUnit.SECONDS.toNanos(3);
                Execution before = execution;
                stepUntil(() -> nanos > end && execution.isQuiet());
                lacking |= execution != before
                        || job.requests.keySet().stream().anyMatch(request -> !job.isAnswered(request));
            }
            lacking |= !job.progress.waitsFor().isEmpty();
            stepUntil(() -> job.progress.waitsFor().isEmpty());
        } while (lacking);
        stepUntil(() -> job.progress.swept() == job.progress.received());
    }

    private void stepUntil(BooleanSupplier condition) {
        for (int steps = 0; !condition.getAsBoolean(); steps++) {
            assertThat(steps).as("steps to catch up").isLessThan(MAX_STEPS_TO_CATCH_UP);
            step();
        }
    }

    private Map<Object, Object> expected(Predicate<Object[]> wanted) {
        Map<Object, Object> entries = new HashMap<>();
        servers.forEach((name, server) -> server.tables()
                .forEach((table, rows) -> rows.values().stream().filter(wanted).forEach(row -> {
                    ChangeRecord record =
                            RowChange.of(Operation.SYNC, server.schema(table), null, row, 0, 0, Provenance.of(name, 0));
                    entries.compute(keys.function.apply(record), (key, none) -> valueOf(record));
                })));
        return entries;
    }

    /** Leaves some rows out, as a filter does. */
    private static Object valueOf(ChangeRecord record) {
        Map<String, Object> row = record.value().toMap();
        return (Integer) row.get("n") % 7 == 0 ? null : row.toString();
    }
}
