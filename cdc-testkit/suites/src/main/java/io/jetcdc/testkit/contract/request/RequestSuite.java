package io.jetcdc.testkit.contract.request;

import static io.jetcdc.testkit.contract.request.Application.NONE;
import static io.jetcdc.testkit.contract.request.Application.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import io.jetcdc.CdcControl;
import io.jetcdc.ChangeRecord;
import io.jetcdc.RequestContext;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Spy;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every change has exactly its own request or none. The oracle is the note that the writer leaves in each row. */
public abstract class RequestSuite implements Contract {
    private static final int THREADS = 16;
    private static final int RESTARTS = 3;

    private final SqlSubject subject = open();
    private final Queue<ChangeRecord> delivered = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable String> request = new AtomicReference<>();
    private final DataSource plain =
            Spy.of(DataSource.class, (self, method, arguments) -> subject.sql().connect());
    private final DataSource tagging = RequestContext.tagging(plain, request::get);
    private @Nullable TestJob job;

    /** Makes an empty database, on a server that may be shared. Is called before the subclass's fields are set. */
    protected abstract SqlSubject open();

    /** Returns how many requests the pooled test makes. */
    protected int requests() {
        return 10_000;
    }

    @Override
    public final SqlSubject subject() {
        return subject;
    }

    @BeforeEach
    final void startJob() throws Exception {
        load(ITEMS, 0);
        try (Connection connection = plain.getConnection()) {
            RequestContext.install(connection);
        }
        Handle<Queue<ChangeRecord>> records = Handle.to(delivered);
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(subject.source().build())
                .withoutTimestamps()
                .filter(record -> !records.get().add(record))
                .writeTo(Sinks.noop());
        job = new TestJob(TestCluster.shared(), pipeline);
        control().awaitSnapshot(Wait.PATIENCE);
    }

    @AfterEach
    final void stopJob() {
        if (job != null) {
            job.close();
        }
        subject.close();
    }

    @Test
    void sixteenThreadsOnAPoolOfFourThroughRestarts() throws Exception {
        AtomicInteger started = new AtomicInteger();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (Application application = new Application(subject.sql())) {
            List<Future<?>> workers = new ArrayList<>();
            for (int seed = 0; seed < THREADS; seed++) {
                Random random = new Random(seed);
                Callable<Boolean> work = () -> {
                    for (int n = started.incrementAndGet(); n <= requests(); n = started.incrementAndGet()) {
                        application.serve("request " + n, random);
                    }
                    return true;
                };
                workers.add(threads.submit(work));
            }
            for (int restart = 1; restart <= RESTARTS; restart++) {
                int due = Math.max(delivered.size() + 1, restart * requests() / (RESTARTS + 1));
                job().await(
                                "more changes",
                                () -> delivered.size() >= due
                                        || workers.stream().allMatch(Future::isDone));
                job().restart(restart == 2);
            }
            for (Future<?> worker : workers) {
                worker.get();
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(assertEachRowHasItsRequest()).hasSize(requests() + 1).contains(NONE);
    }

    @Test
    void tagByHandEndsWithItsTransactionOrSavepoint() throws Exception {
        String awkward = "'); -- \\ é😀" + "x".repeat(244);
        try (Connection connection = plain.getConnection()) {
            assertThatThrownBy(() -> RequestContext.tag(connection, "a"))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("setAutoCommit(false)");
            connection.setAutoCommit(false);
            for (String bad : List.of("", "x".repeat(256), "a\0b")) {
                assertThatThrownBy(() -> RequestContext.tag(connection, bad)).hasMessageContaining("1 to 255");
            }
            insert(connection, 1, NONE);
            RequestContext.tag(connection, "outer");
            insert(connection, 2, "outer");
            Savepoint savepoint = connection.setSavepoint();
            RequestContext.tag(connection, "inner");
            insert(connection, 3, "rolled back");
            connection.rollback(savepoint);
            insert(connection, 4, "outer");
            RequestContext.tag(connection, null);
            insert(connection, 5, NONE);
            RequestContext.tag(connection, awkward);
            insert(connection, 6, noteOf(awkward));
            connection.commit();
            insert(connection, 7, NONE);
            connection.commit();

            RequestContext.tag(connection, "wrote nothing");
            connection.commit();
            savepoint = connection.setSavepoint();
            RequestContext.tag(connection, "taken back");
            connection.rollback(savepoint);
            insert(connection, 8, NONE);
            connection.commit();
        }

        assertThat(assertEachRowHasItsRequest()).containsOnly(NONE, "outer", noteOf(awkward));
    }

    @Test
    void wrapperFollowsBatchesAndTransactionsWrittenInSql() throws Exception {
        try (Connection connection = tagging.getConnection();
                Statement statement = connection.createStatement()) {
            request.set("batch");
            statement.addBatch("INSERT INTO items VALUES (1, 1, 'batch')");
            statement.addBatch("INSERT INTO items VALUES (2, 1, 'batch')");
            assertThat(statement.executeBatch()).containsExactly(1, 1);
            assertThat(connection.getAutoCommit()).isTrue();

            request.set("first");
            statement.execute("BEGIN");
            insert(connection, 3, "first");
            statement.execute("SAVEPOINT s");
            request.set("second");
            insert(connection, 4, "rolled back");
            statement.execute("ROLLBACK TO SAVEPOINT s");
            insert(connection, 5, "second");
            request.set(null);
            statement.execute("UPDATE items SET note = 'none' WHERE id = 1");
            statement.execute("COMMIT");

            request.set("third");
            statement.execute("BEGIN");
            insert(connection, 6, "rolled back");
            statement.execute("ROLLBACK");
            insert(connection, 7, "third");

            // A tag is a write, which a read-only transaction would refuse.
            connection.setAutoCommit(false);
            insert(connection, 8, "third");
            connection.setAutoCommit(true);
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            try (PreparedStatement count = connection.prepareStatement("SELECT count(*) FROM items");
                    ResultSet result = count.executeQuery()) {
                assertThat(result.next()).isTrue();
                assertThat(result.getInt(1)).isEqualTo(6);
                assertThat(count.getConnection()).isSameAs(connection);
            }
        }

        assertThat(assertEachRowHasItsRequest()).containsOnly(NONE, "batch", "first", "second", "third");
    }

    @Test
    void needsNothingButJdbcAndTheCoreJar() throws Exception {
        URL core = RequestContext.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader bare = new URLClassLoader(new URL[] {core}, ClassLoader.getPlatformClassLoader());
                Connection connection = plain.getConnection()) {
            assertThatThrownBy(() -> bare.loadClass(Pipeline.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            Class<?> context = bare.loadClass(RequestContext.class.getName());
            context.getMethod("install", Connection.class).invoke(null, connection);
            connection.setAutoCommit(false);
            context.getMethod("tag", Connection.class, String.class).invoke(null, connection, "by hand");
            insert(connection, 1, "by hand");
            connection.commit();

            Supplier<String> ids = () -> "wrapped";
            Object wrapped = context.getMethod("tagging", DataSource.class, Supplier.class)
                    .invoke(null, plain, ids);
            try (Connection other = ((DataSource) wrapped).getConnection()) {
                insert(other, 2, "wrapped");
            }
        }

        assertThat(assertEachRowHasItsRequest()).containsOnly("by hand", "wrapped");
    }

    /** Checks every delivery, those that a restart repeated too, and returns the notes that they had. */
    private Set<String> assertEachRowHasItsRequest() throws Exception {
        control().awaitCaughtUp(Wait.PATIENCE);
        assertThat(delivered.stream().map(ChangeRecord::table).distinct()).containsOnly(ITEMS.name());
        assertThat(delivered.stream()
                        .filter(record -> !Row.of(record).note().equals(noteOf(record.requestId())))
                        .map(record -> record + " has the request " + record.requestId())
                        .limit(5))
                .isEmpty();
        Set<Long> ids = new HashSet<>(subject.read(ITEMS).keySet());
        delivered.forEach(record -> ids.remove(Row.of(record).id()));
        assertThat(ids).as("rows that never arrived").isEmpty();
        return delivered.stream().map(record -> Row.of(record).note()).collect(Collectors.toSet());
    }

    /** Spells out what is not ASCII, which the table's character set may not hold. */
    private static String noteOf(@Nullable String requestId) {
        return Objects.toString(requestId, NONE)
                .codePoints()
                .mapToObj(c -> c < 0x80 ? Character.toString(c) : "U+" + Integer.toHexString(c))
                .collect(Collectors.joining());
    }

    private TestJob job() {
        return Objects.requireNonNull(job);
    }

    private CdcControl control() {
        return CdcControl.of(TestCluster.shared().member(), job().job());
    }
}
