package io.jetcdc.benchmarks.harness.rig;

import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.Trial.Key;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server and the workloads on it. */
public abstract class Database implements AutoCloseable {
    private static final int LOAD_BATCH = 50_000;
    private static final int TRANSACTION = 100;
    private static final int INSERTS = 80;
    private static final int UPDATES = 15;

    /** What the server writes for replication. */
    public enum Logging {
        /** No binlog, or {@code wal_level=replica}. */
        NONE,
        /** The row binlog, or {@code wal_level=logical}. */
        ROWS,
        /** MySQL only: the row binlog with GTIDs. */
        GTIDS
    }

    private final Product product;
    private final TestDatabase sql;
    private final Map<String, Workload> snapshots = new HashMap<>();

    Database(Product product, DatabaseServer server) {
        this.product = product;
        this.sql = server.createDatabase(Trial.DATABASE);
    }

    public Product product() {
        return product;
    }

    public TestDatabase sql() {
        return sql;
    }

    public String version() {
        return product.label() + " " + sql.queryValue("SELECT version()").replaceAll("^\\D*([\\d.]+).*", "$1");
    }

    /** Returns the snapshot of a table, which is loaded at first use and never changed. */
    public Workload snapshot(Shape shape, int count) {
        String table = shape.name().toLowerCase(Locale.ROOT) + "_" + count;
        Workload workload = snapshots.get(table);
        if (workload == null) {
            Rows rows = new Rows(shape);
            create(table, rows);
            workload = new Workload(
                    this, trial(Task.SNAPSHOT, shape, table).with(Key.ROWS, count), load(table, rows, count));
            settle(table);
            snapshots.put(table, workload);
        }
        return workload;
    }

    /** Returns the snapshot of a new table of orders, which the trial may change. */
    public Workload scratch(int count) {
        Rows rows = new Rows(Shape.ORDERS);
        sql.execute("DROP TABLE IF EXISTS scratch");
        create("scratch", rows);
        return new Workload(
                this,
                trial(Task.SNAPSHOT, Shape.ORDERS, "scratch").with(Key.ROWS, count),
                load("scratch", rows, count));
    }

    /** Returns the workload of reading tables of one order each, which are created at first use. */
    public Workload manyTables(int count) {
        return snapshots.computeIfAbsent("many", absent -> createManyTables(count));
    }

    private Workload createManyTables(int count) {
        Rows rows = new Rows(Shape.ORDERS);
        long checksum = 0;
        List<String> statements = new ArrayList<>();
        for (int id = 1; id <= count; id++) {
            List<@Nullable Object[]> row = List.<@Nullable Object[]>of(rows.values(id));
            statements.add("CREATE TABLE many_" + id + " (" + rows.definition(product) + ")" + smallTableOptions());
            statements.add(rows.insert("many_" + id, row));
            checksum += Row.checksum(row.get(0));
        }
        sql.execute(statements.toArray(String[]::new));
        return new Workload(
                this, trial(Task.MANY_TABLES, Shape.ORDERS, "many_.*").with(Key.ROWS, count), checksum);
    }

    /** Forgets the log so far, and returns a workload that follows an empty {@link Trial#LIVE_TABLE} from here. */
    public Workload emptyLog(Shape shape) {
        sql.execute("DROP TABLE IF EXISTS " + Trial.LIVE_TABLE);
        String position = restartLog(() -> create(Trial.LIVE_TABLE, new Rows(shape)));
        return new Workload(this, trial(Task.FOLLOW, shape, Trial.LIVE_TABLE).with(Key.POSITION, position), 0);
    }

    /** Replaces the log with a backlog of changes. */
    public Workload backlog(Shape shape, int changes) {
        Trial trial = emptyLog(shape).trial().with(Key.TASK, Task.LOG).with(Key.ROWS, changes);
        Rows rows = new Rows(shape);
        int half = changes / TRANSACTION / 2;
        var first = CompletableFuture.supplyAsync(() -> write(rows, 0, half));
        long checksum = write(rows, half, changes / TRANSACTION) + first.join();
        settle(Trial.LIVE_TABLE);
        return new Workload(this, trial, checksum);
    }

    /** Returns the workload of applying a {@link #backlog} of orders to a map. Deletions have no value, and pass no meter. */
    public Workload intoMap(Workload backlog) {
        Rows rows = new Rows(Shape.ORDERS);
        long transactions = backlog.trial().rows() / TRANSACTION;
        int deletes = TRANSACTION - INSERTS - UPDATES;
        long checksum = 0;
        for (long n = 0; n < transactions * INSERTS; n++) {
            @Nullable Object[] values = rows.values(n + 1);
            if (n % INSERTS < UPDATES) {
                values[rows.stringColumn()] = "changed";
            } else if (n % INSERTS < UPDATES + deletes) {
                continue;
            }
            checksum += Row.checksum(values);
        }
        return new Workload(this, backlog.trial(), checksum)
                .with(Key.TASK, Task.LOG_TO_MAP)
                .with(Key.ROWS, transactions * (INSERTS + UPDATES))
                .with(Key.ENTRIES, transactions * (INSERTS - deletes));
    }

    /** Replaces the log with a backlog of transactions that insert one order each. */
    public Workload singleRows(int count) {
        Trial trial = emptyLog(Shape.ORDERS).trial().with(Key.TASK, Task.LOG).with(Key.ROWS, count);
        var first = CompletableFuture.supplyAsync(() -> insertEach(0, count / 2));
        long checksum = insertEach(count / 2, count) + first.join();
        settle(Trial.LIVE_TABLE);
        return new Workload(this, trial, checksum);
    }

    /** Returns the CPU time of those of the server's processes that are alive. */
    public Duration cpu() {
        String program = product == Product.MYSQL ? "mysqld" : "postgres";
        return ProcessHandle.current()
                .descendants()
                .map(ProcessHandle::info)
                .filter(info -> info.command().orElse("").endsWith(program))
                .flatMap(info -> info.totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Sets whether a commit waits for the disk. It does not unless this is called. */
    public abstract void setDurable(boolean durable);

    /** Sets what is logged for connections made from now on. At first it is {@link Logging#ROWS}. */
    public abstract void setLogging(Logging logging);

    /** Returns a count of the bytes written to the binlog or the WAL. */
    public abstract long logBytes();

    public Connection connect() throws SQLException {
        return sql.connect();
    }

    DatabaseServer server() {
        return sql.server();
    }

    @Override
    public void close() {
        server().close();
    }

    void create(String table, Rows rows) {
        sql.execute("CREATE TABLE " + table + " (" + rows.definition(product) + ")");
    }

    String smallTableOptions() {
        return "";
    }

    void beforeRun(Trial trial) {}

    void afterRun() {}

    /** Returns a position from which every contender can read the changes of the table that is created. */
    abstract String restartLog(Runnable createTable);

    abstract void copy(String table, InputStream tabSeparated) throws SQLException, IOException;

    /** Does the work that the server would otherwise do in the background of some contender's run. */
    abstract void settle(String table);

    Trial trial(Task task, Shape shape, String table) {
        return new Trial()
                .with(Key.MYSQL, product == Product.MYSQL)
                .with(Key.PORT, sql.port())
                .with(Key.USER, sql.user())
                .with(Key.PASSWORD, sql.password())
                .with(Key.TASK, task)
                .with(Key.SHAPE, shape)
                .with(Key.TABLE, table);
    }

    private long load(String table, Rows rows, int count) {
        long checksum = 0;
        StringBuilder text = new StringBuilder();
        CompletableFuture<Void> copying = CompletableFuture.completedFuture(null);
        for (long id = 1; id <= count; id++) {
            @Nullable Object[] values = rows.values(id);
            checksum += Row.checksum(values);
            rows.append(text, values, "\t");
            text.append('\n');
            if (id % LOAD_BATCH == 0 || id == count) {
                byte[] batch = text.toString().getBytes(StandardCharsets.UTF_8);
                text.setLength(0);
                copying.join();
                copying = CompletableFuture.runAsync(() -> load(table, batch));
            }
        }
        copying.join();
        return checksum;
    }

    private void load(String table, byte[] batch) {
        try {
            copy(table, new ByteArrayInputStream(batch));
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("Could not load " + table, e);
        }
    }

    /** Writes the transactions with these numbers, and returns the checksum of their changes. */
    private long write(Rows rows, long from, long to) {
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement()) {
            // Or MySQL's gap locks would make one writer wait for the other.
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            long checksum = 0;
            for (long number = from; number < to; number++) {
                checksum += transaction(statement, rows, 1 + number * INSERTS);
                connection.commit();
            }
            return checksum;
        } catch (SQLException e) {
            throw new IllegalStateException("Could not write the backlog", e);
        }
    }

    private long insertEach(long from, long to) {
        Rows rows = new Rows(Shape.ORDERS);
        long checksum = 0;
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement()) {
            for (long id = from; id < to; id++) {
                List<@Nullable Object[]> row = List.<@Nullable Object[]>of(rows.values(id));
                statement.execute(rows.insert(Trial.LIVE_TABLE, row));
                checksum += Row.checksum(row.get(0));
            }
            return checksum;
        } catch (SQLException e) {
            throw new IllegalStateException("Could not write the backlog", e);
        }
    }

    private static long transaction(Statement statement, Rows rows, long first) throws SQLException {
        long checksum = 0;
        List<@Nullable Object[]> inserted = new ArrayList<>();
        for (long id = first; id < first + INSERTS; id++) {
            inserted.add(rows.values(id));
            checksum += Row.checksum(inserted.get(inserted.size() - 1));
        }
        statement.execute(rows.insert(Trial.LIVE_TABLE, inserted));

        int column = rows.stringColumn();
        for (@Nullable Object[] values : inserted.subList(0, UPDATES)) {
            values[column] = "changed";
            checksum += Row.checksum(values);
        }
        statement.execute("UPDATE %s SET %s = 'changed' WHERE id BETWEEN %d AND %d"
                .formatted(Trial.LIVE_TABLE, rows.name(column), first, first + UPDATES - 1));

        long last = first + TRANSACTION - INSERTS - 1;
        for (long id = first + UPDATES; id <= last; id++) {
            checksum += Row.checksum(rows.keyOnly(id));
        }
        statement.execute(
                "DELETE FROM %s WHERE id BETWEEN %d AND %d".formatted(Trial.LIVE_TABLE, first + UPDATES, last));
        return checksum;
    }
}
