package io.jetcdc.testkit.contract.memory;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Bounded memory: each test runs a {@link SmallMember} with a heap of 256 MB, which dies if that is not enough. */
@Tag("soak")
public abstract class MemorySuite {

    private static final long SNAPSHOT_ROWS = Long.getLong("jetcdc.snapshotRows", 10_000_000);
    private static final long TRANSACTION_ROWS = Long.getLong("jetcdc.transactionRows", 5_000_000);
    private static final long SLOW_ROWS = Long.getLong("jetcdc.slowRows", 200_000);
    private static final int TABLES = Integer.getInteger("jetcdc.tables", 2_000);
    private static final int MEGABYTE = 1 << 20;
    private static final int SLOW_NOTE = 2_000;
    private static final int BYTES_PER_DEFINITION = 500;

    @SuppressWarnings("NullAway.Init")
    private SqlSubject subject;

    protected abstract SqlSubject open();

    /** Returns a public class with a public constructor, for the child JVM. */
    protected abstract Class<? extends SqlSubject.Builders> builders();

    @BeforeEach
    final void createDatabase() {
        subject = open();
        subject.create(ITEMS);
    }

    @AfterEach
    final void dropDatabase() {
        subject.close();
    }

    @Test
    void largeSnapshot() throws Exception {
        insert(0, SNAPSHOT_ROWS, 20);
        subject.analyze(ITEMS);
        Result result = run("A snapshot", SNAPSHOT_ROWS, false, () -> {});

        result.assertRows(SNAPSHOT_ROWS, 20);
        assertThat(result.savedBytes).isLessThan(MEGABYTE);
    }

    @Test
    void largeTransaction() throws Exception {
        Result result = run("One transaction", TRANSACTION_ROWS, false, () -> insert(0, TRANSACTION_ROWS, 20));

        result.assertRows(TRANSACTION_ROWS, 20);
        assertThat(result.savedBytes).isLessThan(MEGABYTE);
    }

    /** By default the snapshot and the transaction each hold 400 MB. */
    @Test
    void slowSink() throws Exception {
        insert(0, SLOW_ROWS, SLOW_NOTE);
        run("A slow sink", 2 * SLOW_ROWS, true, () -> insert(SLOW_ROWS, SLOW_ROWS, SLOW_NOTE))
                .assertRows(2 * SLOW_ROWS, SLOW_NOTE);
    }

    @Test
    void largeValueBySnapshotAndLog() throws Exception {
        insert(0, 1, 20 * MEGABYTE);
        run("Values of 20 MB", 2, false, () -> insert(1, 1, 20 * MEGABYTE)).assertRows(2, 20 * MEGABYTE);
    }

    @Test
    void rowsOfAMegabyteBehindASlowSink() throws Exception {
        insert(0, 600, MEGABYTE);
        run("Rows of 1 MB behind a slow sink", 600, true, () -> {}).assertRows(600, MEGABYTE);
    }

    @Test
    void rowTooLargeForTheHeapIsRefused() {
        insert(0, 1, 60 * MEGABYTE);
        assertThatThrownBy(() -> run("A value of 60 MB", 1, false, () -> {}))
                .hasMessageContainingAll("a sixth of the heap", "Remedy");
    }

    @Test
    void manyTables() throws Exception {
        subject.sql()
                .execute(IntStream.rangeClosed(1, TABLES)
                        .boxed()
                        .flatMap(i -> Stream.of(
                                subject.definition(new Table("table_" + i, Table.Key.NUMBER)),
                                "INSERT INTO table_%d VALUES (%d, 1, 'n')".formatted(i, i)))
                        .toArray(String[]::new));
        Result result = run(TABLES + " tables", TABLES + 1, false, () -> insert(TABLES, 1, 1));

        result.assertRows(TABLES + 1, 1);
        assertThat(result.savedBytes).isLessThan(MEGABYTE + (long) TABLES * BYTES_PER_DEFINITION);
    }

    private void insert(long after, long rows, int noteLength) {
        subject.sql()
                .execute("INSERT INTO items SELECT n + %d, 1, REPEAT('n', %d) FROM %s"
                        .formatted(after, noteLength, subject.series(rows)));
    }

    private Result run(String title, long records, boolean slow, Runnable whenStreaming)
            throws IOException, InterruptedException {
        TestDatabase db = subject.sql();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith("--add-") || argument.startsWith("-D"))
                .forEach(command::add);
        command.addAll(
                List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-cp", System.getProperty("java.class.path")));
        command.addAll(
                List.of(SmallMember.class.getName(), builders().getName(), db.name(), "" + db.port(), db.user()));
        command.addAll(List.of("" + records, "" + slow));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put(SmallMember.PASSWORD, db.password());
        Process child = builder.start();
        List<String> output = new ArrayList<>();
        try (BufferedReader lines = child.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.equals(SmallMember.STREAMING)) {
                    whenStreaming.run();
                } else if (line.startsWith(SmallMember.RESULT)) {
                    return Result.parse(line).print(getClass().getSimpleName() + ": " + title);
                }
                output.add(line);
            }
            throw new AssertionError("The member ended with " + child.waitFor() + ":\n" + String.join("\n", output));
        } finally {
            child.destroyForcibly().waitFor();
        }
    }

    private record Result(
            long records, long ids, long characters, long savedBytes, long liveBytes, long millisToStream) {

        static Result parse(String line) {
            long[] n = Arrays.stream(line.substring(SmallMember.RESULT.length()).split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Result(n[0], n[1], n[2], n[3], n[4], n[5]);
        }

        Result print(String title) {
            System.out.printf(
                    "%s: %d records, streaming after %d ms, at most %d MB of heap after a collection, %d bytes saved%n",
                    title, records, millisToStream, liveBytes / MEGABYTE, savedBytes);
            return this;
        }

        /** Asserts that the ids from 1 to {@code rows} came, with whole notes. */
        void assertRows(long rows, long noteLength) {
            assertThat(List.of(records, ids, characters))
                    .containsExactly(rows, rows * (rows + 1) / 2, rows * noteLength);
        }
    }
}
