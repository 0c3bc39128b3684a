package io.jetcdc.testkit.contract.healing;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.MapConfig;
import com.hazelcast.jet.retry.RetryStrategies;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Writers;
import io.jetcdc.testkit.server.TestCluster;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeoutException;

/** Strikes bursts of faults under seeded writers, and compares the map as soon as the job has caught up after each. */
final class HealingSoak {
    private enum Event {
        FORCED_RESTART,
        NEW_JOB,
        NEW_JOB_THAT_RESUMES,
        /** The map has no backups, so this loses a part of it. */
        MEMBER_KILLED,
        CONNECTION_CUT,
        MIGRATION,
        TRUNCATE,
        REFRESH
    }

    private final SqlSubject subject;
    private final Random random;
    private final List<Table> tables = List.of(
            new Table("numbers", Table.Key.NUMBER),
            new Table("words", Table.Key.TEXT),
            new Table("pairs", Table.Key.COMPOSITE));
    private final Writers writers;
    private final SqlSourceBuilder<?> source;
    private final Map<Event, Integer> struck = new EnumMap<>(Event.class);
    private final TestCluster cluster =
            TestCluster.start(2, config -> config.addMapConfig(new MapConfig("fragile*").setBackupCount(0)));
    private final MapJob map = new MapJob(cluster, cluster, "fragile");

    HealingSoak(SqlSubject subject, long seed) {
        this.subject = subject;
        this.random = new Random(seed);
        this.writers = new Writers(subject, tables, 300, seed);
        this.source = subject.source().setSnapshotChunkSize(50);
    }

    void run(int faults) throws Exception {
        int lostByJet = 0;
        long started = System.nanoTime();
        int bursts = 0;
        try (cluster;
                writers;
                map) {
            map.start(source);
            for (int left = faults; left > 0; bursts++) {
                writers.resume();
                List<Event> burst = random.ints(Math.min(left, 1 + random.nextInt(4)), 0, Event.values().length)
                        .mapToObj(n -> Event.values()[n])
                        .toList();
                for (Event event : burst) {
                    writers.awaitCommits(1 + random.nextInt(5));
                    lostByJet += map.resubmitIfLost(source, () -> strike(event)) ? 1 : 0;
                    struck.merge(event, 1, Integer::sum);
                    left--;
                }
                writers.pause();
                if (bursts % 20 == 0) {
                    System.out.println(left + " faults to go");
                }
                while (map.resubmitIfLost(source, map::catchUp)) {
                    lostByJet++;
                }
                assertThat(map.differences(MapJob.byId(subject, writers.tables().toArray(Table[]::new))))
                        .as("after burst %d, %s", bursts, burst)
                        .isEmpty();
            }
        } finally {
            System.out.printf(
                    "%d bursts in %d s, %d jobs lost by Jet: %s%n",
                    bursts, (System.nanoTime() - started) / 1_000_000_000, lostByJet, struck);
        }
    }

    private Event strike(Event event) throws InterruptedException {
        Table table = tables.get(random.nextInt(tables.size()));
        switch (event) {
            case FORCED_RESTART -> Wait.until("a restart", this::tryRestart);
            case NEW_JOB -> redeploy(StartMode.SNAPSHOT_THEN_STREAM);
            case NEW_JOB_THAT_RESUMES -> redeploy(StartMode.RESUME_OR_SNAPSHOT);
            case MEMBER_KILLED -> {
                cluster.kill(cluster.members().get(random.nextInt(2)));
                map.job().reattach();
                cluster.addMember();
            }
            case CONNECTION_CUT -> subject.disconnect();
            case MIGRATION ->
                subject.sql()
                        .execute(
                                "ALTER TABLE " + table.name() + " ADD extra INT DEFAULT 1",
                                "ALTER TABLE " + table.name() + " DROP extra");
            case TRUNCATE -> writers.truncate(table, () -> subject.truncate(table));
            case REFRESH -> {
                try {
                    map.control().refresh(".*", Duration.ofMillis(random.nextInt(100)));
                } catch (TimeoutException expected) {
                    // It goes on under the next faults.
                }
            }
        }
        return event;
    }

    private void redeploy(StartMode mode) {
        map.cancel();
        writers.awaitCommits(3);
        // A new job that cannot connect takes that for a wrong address.
        map.start(source.setStartMode(mode).setReconnectBehavior(RetryStrategies.indefinitely(100)));
    }

    private boolean tryRestart() {
        try {
            map.job().restart(false);
            return true;
        } catch (IllegalStateException alreadyRestarting) {
            map.job().checkAlive();
            return false;
        }
    }
}
