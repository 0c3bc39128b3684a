package io.jetcdc.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import io.jetcdc.CdcControl;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random transactions, migrations, refreshes, restarts and losses of members. Repeat a run with {@code -Djetcdc.seed}. */
class ViewsUnderFaultsTest {
    private static final long SEED = Long.getLong("jetcdc.seed", 21);

    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong looks = new AtomicLong();

    private enum Event {
        MIGRATE,
        REFRESH,
        RESTART,
        KILL,
        REDEFINE
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgres"})
    void eachViewEqualsItsQueryAndShowsNoHalfTransfer(String product) throws Exception {
        run(product, SEED, 1);
    }

    @Tag("soak")
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgres", "mariadb"})
    void alsoOverManyRounds(String product) throws Exception {
        run(product, Long.getLong("jetcdc.seed", System.nanoTime()), Integer.getInteger("jetcdc.rounds", 30));
    }

    private void run(String product, long seed, int rounds) throws Exception {
        System.out.println("Views on " + product + " with the seed " + seed);
        Random random = new Random(seed);
        try (Shop shop = Shop.on(product);
                TestCluster cluster = TestCluster.start(2)) {
            Rentals rentals = new Rentals(shop);
            HazelcastInstance client = cluster.client();
            watch(client);
            CdcCache cache = null;
            for (int round = 0; round < rounds; round++) {
                AtomicBoolean writing = new AtomicBoolean(true);
                List<Thread> threads = List.of(
                        writer(shop, writing, new Random(random.nextLong()), rentals::transfer),
                        writer(shop, writing, new Random(random.nextLong()), rentals::transaction),
                        new Thread(() -> read(client, writing)));
                threads.forEach(Thread::start);
                try {
                    awaitCommits(cache == null ? 300 : 0);
                    cache = cache == null ? rentals.cache().start(client) : cache;
                    List<Event> events = new ArrayList<>(List.of(Event.values()));
                    events.addAll(List.of(Event.MIGRATE, Event.MIGRATE));
                    Collections.shuffle(events, random);
                    for (Event event : events) {
                        awaitCommits(random.nextInt(100));
                        if (random.nextInt(3) == 0) {
                            cache.awaitCaughtUp(Shop.PATIENCE);
                        }
                        cause(event, random, shop, rentals, cluster, client, cache);
                    }
                    cache.awaitCaughtUp(Shop.PATIENCE);
                    if (round == rounds - 1) {
                        assertThat(cache.verify(Shop.PATIENCE))
                                .hasSizeGreaterThan(6)
                                .allSatisfy((map, found) -> assertThat(found.isEqual())
                                        .as(map + found)
                                        .isTrue());
                    }
                } finally {
                    writing.set(false);
                    for (Thread thread : threads) {
                        thread.join();
                    }
                }
                cache.awaitCaughtUp(Shop.PATIENCE);
                assertThat(failures).isEmpty();
                rentals.assertEqualIn(client);
            }
            System.out.println(commits + " transactions, " + looks + " entries checked");
            assertThat(looks).hasValueGreaterThan(100);
            cache.destroy();
        }
    }

    private void cause(
            Event event,
            Random random,
            Shop shop,
            Rentals rentals,
            TestCluster cluster,
            HazelcastInstance client,
            CdcCache cache)
            throws Exception {
        Job job = cache.job();
        switch (event) {
            case MIGRATE -> shop.sql.execute(rentals.migration(random));
            case REFRESH ->
                CdcControl.of(client, job)
                        .refresh(".*[.](account|" + Rentals.TABLES.get(random.nextInt(6)) + ")", Shop.PATIENCE);
            case RESTART ->
                Wait.until("a restart", () -> {
                    try {
                        job.restart();
                        return true;
                    } catch (IllegalStateException e) {
                        assertThat(cache.status().state())
                                .as(cache.status().reason())
                                .isNotEqualTo(CacheStatus.State.STOPPED);
                        return false;
                    }
                });
            case KILL -> {
                cluster.kill(cluster.members().get(random.nextInt(2)));
                cluster.addMember();
            }
            case REDEFINE ->
                rentals.cache()
                        .view(View.aggregate("extra" + random.nextInt(1000), shop.table("film"))
                                .count("n"))
                        .start(client);
        }
    }

    private void awaitCommits(int more) {
        long goal = commits.get() + more;
        Wait.until("more transactions", () -> commits.get() >= goal || !failures.isEmpty());
    }

    private Thread writer(Shop shop, AtomicBoolean writing, Random random, Function<Random, List<String>> work) {
        return new Thread(() -> {
            try (Connection connection = shop.sql.connect();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                while (writing.get()) {
                    try {
                        for (String sql : work.apply(random)) {
                            statement.execute(sql);
                        }
                        connection.commit();
                        commits.incrementAndGet();
                    } catch (SQLException e) {
                        // A key that is taken, or a deadlock with DDL.
                        assertThat(e.getSQLState()).as(e.toString()).matches("23.*|40.*");
                        connection.rollback();
                    }
                    LockSupport.parkNanos(5_000_000);
                }
            } catch (SQLException | AssertionError e) {
                failures.add(e);
            }
        });
    }

    /** A listener sees every version of an entry, also those that last too briefly for the reader. */
    private void watch(HazelcastInstance client) {
        for (String name : List.of("money", "banks")) {
            IMap<Object, Object> map = client.getMap(name);
            map.addEntryListener((EntryAddedListener<Object, Object>) event -> check(event.getValue()), true);
            map.addEntryListener((EntryUpdatedListener<Object, Object>) event -> check(event.getValue()), true);
            map.addEntryListener(
                    (EntryRemovedListener<Object, Object>)
                            event -> failures.add(new AssertionError(name + " lost its entry")),
                    false);
        }
    }

    private void read(HazelcastInstance client, AtomicBoolean writing) {
        while (writing.get()) {
            try {
                Stream.of(
                                client.getMap("money").get("money"),
                                client.getMap("banks").get(1L))
                        .filter(Objects::nonNull)
                        .forEach(this::check);
            } catch (RuntimeException e) {
                if (!ClusterFailures.isPassing(e)) {
                    failures.add(e);
                }
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    private void check(Object json) {
        Map<String, Object> entry = Shop.parse(json);
        boolean whole = entry.get("accounts") instanceof List<?> accounts
                ? sum(accounts, "balance").equals(Shop.plain(Rentals.TOTAL))
                        && sum(accounts, "moves")
                                .equals(Shop.plain(2 * ((BigDecimal) entry.get("transfers")).longValue()))
                : entry.equals(Shop.plain(Map.of("n", Rentals.ACCOUNTS, "total", Rentals.TOTAL)));
        if (!whole) {
            failures.add(new AssertionError("Half of a transfer: " + json));
        }
        looks.incrementAndGet();
    }

    private static Object sum(List<?> rows, String column) {
        return Shop.plain(rows.stream()
                .map(row -> (BigDecimal) ((Map<?, ?>) row).get(column))
                .reduce(BigDecimal.ZERO, BigDecimal::add));
    }
}
