package io.jetcdc.benchmarks.workload;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;

/** What the harness asks of a contender's JVM, sent on its standard input. */
public final class Trial {
    public static final String HOST = "127.0.0.1";
    public static final String DATABASE = "bench";

    /** The replication slot of a trial on PostgreSQL. It exists beforehand if the task reads the log only. */
    public static final String SLOT = "trial";

    /** The table that is written while {@link Task#CONTROL} refreshes another. */
    public static final String LIVE_TABLE = "changes";

    /** The names of the settings. */
    public enum Key {
        MYSQL,
        PORT,
        USER,
        PASSWORD,
        TASK,
        SHAPE,
        /** The table, and on PostgreSQL also its publication. A pattern for {@link Task#MANY_TABLES}. */
        TABLE,
        /** The rows that reach the meter. */
        ROWS,
        /** The entries that the map has in the end, where that is not {@link #ROWS}. */
        ENTRIES,
        /** How long {@link Task#FOLLOW} measures. */
        MILLIS,
        /** The time between checkpoints, where it is not Jet's default. */
        CHECKPOINT_MILLIS,
        /** Where the log starts: {@code file:offset} or an LSN. */
        POSITION,
        /** The size of the JVM's heap, where the usual one is too small. */
        HEAP,
        /** Which of a contender's ways to use. */
        VARIANT,
        BROKER,
        FORMAT,
        REGISTRY
    }

    private final Properties settings = new Properties();

    public static Trial receive() throws IOException {
        Trial trial = new Trial();
        trial.settings.load(System.in);
        return trial;
    }

    public void send(OutputStream out) throws IOException {
        settings.store(out, null);
    }

    public Trial with(Key key, Object value) {
        Trial copy = new Trial();
        copy.settings.putAll(settings);
        copy.settings.put(key.name(), value.toString());
        return copy;
    }

    public String get(Key key) {
        return Objects.requireNonNull(settings.getProperty(key.name()), key.name());
    }

    public long checkpointMillis() {
        return Long.parseLong(settings.getProperty(Key.CHECKPOINT_MILLIS.name(), "10000"));
    }

    public String heap() {
        return settings.getProperty(Key.HEAP.name(), "3g");
    }

    public boolean isMySql() {
        return Boolean.parseBoolean(get(Key.MYSQL));
    }

    public int port() {
        return Integer.parseInt(get(Key.PORT));
    }

    public String user() {
        return get(Key.USER);
    }

    public String password() {
        return get(Key.PASSWORD);
    }

    public Task task() {
        return Task.valueOf(get(Key.TASK));
    }

    public Shape shape() {
        return Shape.valueOf(get(Key.SHAPE));
    }

    public String table() {
        return get(Key.TABLE);
    }

    /** Returns a table's name as include lists want it. */
    public String qualified(String table) {
        return (isMySql() ? DATABASE : "public") + "." + table;
    }

    public long rows() {
        return Long.parseLong(get(Key.ROWS));
    }

    public long entries() {
        return Long.parseLong(settings.getProperty(Key.ENTRIES.name(), get(Key.ROWS)));
    }

    public String binlogFile() {
        return get(Key.POSITION).split(":")[0];
    }

    public long binlogOffset() {
        return Long.parseLong(get(Key.POSITION).split(":")[1]);
    }

    /** Connects by JDBC, with the driver's options as in a URL. */
    public Connection connect(String options) throws SQLException {
        String url =
                "jdbc:%s://%s:%d/%s?%s".formatted(isMySql() ? "mysql" : "postgresql", HOST, port(), DATABASE, options);
        return DriverManager.getConnection(url, user(), password());
    }
}
