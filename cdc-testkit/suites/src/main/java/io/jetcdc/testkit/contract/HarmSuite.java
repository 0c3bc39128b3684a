package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.server.DatabaseServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever happens to a source, the application's statements wait 5 s at most and the server shuts down within 15 s. DDL
 * runs with writes queued behind it, while the source is stuck in the middle of a large table or transaction.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class HarmSuite {
    private static final int ROWS = 40_000;
    private static final long UNDER_WAY_BYTES = 2 << 20;
    private static final Table ITEMS = Contract.ITEMS;

    private @Nullable DatabaseServer server;

    /** What happens to the source. */
    public enum Trouble {
        STALLED_SINK,
        SLOW_SINK,
        /** To the server this is a connection that neither reads, writes nor closes. */
        FROZEN_MEMBER
    }

    /** What the source is doing. */
    public enum Phase {
        SNAPSHOT,
        KEYLESS_SNAPSHOT,
        STREAMING,
        REFRESH
    }

    protected abstract DatabaseServer startServer();

    protected abstract SqlSubject open(DatabaseServer server);

    /** Starts a new log file, so that the bytes of a start check do not pass for the snapshot's. */
    protected void rotateLog(SqlSubject subject) {}

    @AfterAll
    final void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"STALLED_SINK, SNAPSHOT", "FROZEN_MEMBER, SNAPSHOT", "STALLED_SINK, STREAMING"})
    void applicationGoesOn(Trouble trouble, Phase phase) throws Exception {
        server = server == null ? startServer() : server;
        Table table = phase == Phase.KEYLESS_SNAPSHOT ? new Table(ITEMS.name(), Table.Key.NONE) : ITEMS;
        try (SqlSubject subject = open(server)) {
            subject.create(table);
            subject.sql().execute("INSERT INTO items SELECT n, 1, REPEAT('n', 1000) FROM " + subject.series(ROWS));
            rotateLog(subject);
            boolean snapshot = phase == Phase.SNAPSHOT || phase == Phase.KEYLESS_SNAPSHOT;
            long before = arm(subject, snapshot ? trouble : null);
            try (Tap tap = new Tap(subject.source())) {
                if (!snapshot) {
                    tap.catchUp();
                    before = arm(subject, trouble);
                    subject.sql()
                            .execute(
                                    phase == Phase.STREAMING
                                            ? "UPDATE items SET version = 2, note = REPEAT('m', 1000)"
                                            : "ALTER TABLE items ADD extra INT DEFAULT 1");
                }
                long target = before + UNDER_WAY_BYTES;
                Wait.until("the source to be under way", () -> subject.proxy().bytesToClients() >= target);

                Duration wait = longestWait(subject, table, trouble == Trouble.SLOW_SINK ? tap : null);
                long stopping = System.nanoTime();
                server.stop();
                Duration shutdown = Duration.ofNanos(System.nanoTime() - stopping);
                server.start();

                System.out.printf(
                        "%s, %s in %s: longest wait %d ms, shutdown %d ms%n",
                        getClass().getSimpleName(), trouble, phase, wait.toMillis(), shutdown.toMillis());
                assertThat(wait).as("the longest wait").isLessThan(Duration.ofSeconds(5));
                assertThat(shutdown).as("the shutdown").isLessThan(Duration.ofSeconds(15));
                subject.restoreNetwork();
                tap.catchUp();
                Map<Long, Row> rows = new HashMap<>();
                tap.all().stream()
                        .filter(record -> record.operation().isRowChange())
                        .map(Row::of)
                        .forEach(row -> rows.put(row.id(), row));
                assertThat(rows.equals(subject.read(table)))
                        .as("the records add up to the table")
                        .isTrue();
            }
        }
    }

    @Tag("soak")
    @ParameterizedTest
    @CsvSource({
        "SLOW_SINK, SNAPSHOT",
        "SLOW_SINK, KEYLESS_SNAPSHOT",
        "SLOW_SINK, STREAMING",
        "SLOW_SINK, REFRESH",
        "STALLED_SINK, KEYLESS_SNAPSHOT",
        "STALLED_SINK, REFRESH",
        "FROZEN_MEMBER, KEYLESS_SNAPSHOT",
        "FROZEN_MEMBER, STREAMING",
        "FROZEN_MEMBER, REFRESH"
    })
    void applicationGoesOnInTheOtherPhases(Trouble trouble, Phase phase) throws Exception {
        applicationGoesOn(trouble, phase);
    }

    private static long arm(SqlSubject subject, @Nullable Trouble trouble) {
        if (trouble == Trouble.FROZEN_MEMBER) {
            subject.proxy().stallAfter(UNDER_WAY_BYTES + 1);
        }
        return subject.proxy().bytesToClients();
    }

    /** Returns the longer of the DDL's time and that of any write meanwhile. A slow sink takes some records after each. */
    private static Duration longestWait(SqlSubject subject, Table table, @Nullable Tap slowSink) throws Exception {
        FutureTask<Duration> ddl = new FutureTask<>(() -> timed(() -> subject.addColumn(table, "added")));
        new Thread(ddl).start();
        List<FutureTask<Duration>> statements = new ArrayList<>(List.of(ddl));
        for (long id = ROWS + 1L; !ddl.isDone() && statements.size() < 40; id++) {
            String insert = "INSERT INTO items (id, version, note) VALUES (" + id + ", 1, 'n')";
            statements.add(new FutureTask<>(() -> timed(() -> subject.sql().execute(insert))));
            new Thread(statements.get(statements.size() - 1)).start();
            if (slowSink != null) {
                slowSink.take(200);
            }
            // The pace of the application and of the sink.
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
        }
        Duration longest = Duration.ZERO;
        for (FutureTask<Duration> statement : statements) {
            longest = Collections.max(List.of(longest, statement.get(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS)));
        }
        return longest;
    }

    private static Duration timed(Runnable statement) {
        long start = System.nanoTime();
        statement.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
