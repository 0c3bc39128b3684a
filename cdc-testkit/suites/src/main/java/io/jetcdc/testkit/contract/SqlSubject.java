package io.jetcdc.testkit.contract;

import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.TcpProxy;
import io.jetcdc.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A database on a real server, written through JDBC and captured through a {@link TcpProxy}. */
public abstract class SqlSubject implements Subject {

    /** Makes a builder from the source's name and the database's; the login is set afterwards. */
    public interface Builders extends BiFunction<String, String, SqlSourceBuilder<?>> {}

    private static final AtomicInteger SOURCES = new AtomicInteger();

    private final Builders builders;
    private final TcpProxy proxy;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
    private volatile TestDatabase db;
    private @Nullable DatabaseServer replica;

    protected SqlSubject(DatabaseServer server, Builders builders) {
        this.builders = builders;
        this.db = server.createDatabase();
        this.proxy = TcpProxy.to(server.port());
    }

    /** The column definitions of a key, with its constraint. */
    protected abstract String keyDefinition(Table.Key key);

    /** The SQL type of text of any length. */
    protected abstract String textType();

    /** Starts a server that replicates this subject's, which must be a private one. */
    protected abstract DatabaseServer startReplica();

    /** Returns a {@code FROM} item with one column {@code n} that counts from 1 to {@code rows}. */
    public abstract String series(long rows);

    /** Returns something that changes when a row or a table of this database does. */
    public abstract Object writeMark();

    /** Returns how many connections a source keeps beside its readers, to watch the catalog during a snapshot. */
    public int catalogConnections() {
        return 0;
    }

    /** Brings the server's estimate of a table's rows up to date. */
    public abstract void analyze(Table table);

    /** Gives a table another primary key. */
    public abstract void replaceKey(Table table, String columns);

    /** Inserts version 1 of the ids from 1 to {@code rows} in one statement, the quickest way that there is. */
    public void bulkLoad(Table table, long rows) {
        db.execute("INSERT INTO " + table.name() + " SELECT n, 1, 'loaded in bulk' FROM " + series(rows));
    }

    /** The database, for what the interface does not offer. */
    public final TestDatabase sql() {
        return db;
    }

    public final TcpProxy proxy() {
        return proxy;
    }

    /** Gives the server, which must be private and is left to the caller, a replica for {@link #failOver}. */
    public final SqlSubject withReplica() {
        replica = startReplica();
        return this;
    }

    @Override
    public boolean has(Feature feature) {
        return true;
    }

    @Override
    public String database() {
        return db.name();
    }

    @Override
    public void create(Table table) {
        db.execute(definition(table));
    }

    /** Returns the statement that makes a table. */
    public String definition(Table table) {
        return "CREATE TABLE %s (%s, version BIGINT NOT NULL, note %s)"
                .formatted(table.name(), keyDefinition(table.key()), textType());
    }

    @Override
    public void commit(List<Write> writes) {
        transact(writes, true);
    }

    @Override
    public void rollBack(List<Write> writes) {
        transact(writes, false);
    }

    @Override
    public Map<Long, Row> read(Table table) {
        List<String> key = List.copyOf(table.keyOf(0).keySet());
        String last = key.get(key.size() - 1);
        Map<Long, Row> rows = new HashMap<>();
        for (List<@Nullable String> row : db.query("SELECT " + last + ", version, note FROM " + table.name())) {
            String text = Objects.requireNonNull(row.get(0));
            long id = last.equals("id") ? Long.parseLong(text) : Table.idOf(Map.of(last, text));
            rows.put(id, new Row(id, Long.parseLong(String.valueOf(row.get(1))), String.valueOf(row.get(2))));
        }
        return rows;
    }

    @Override
    public void truncate(Table table) {
        db.execute("TRUNCATE TABLE " + table.name());
    }

    @Override
    public void addColumn(Table table, String column) {
        db.execute("ALTER TABLE " + table.name() + " ADD COLUMN " + column + " INT");
    }

    @Override
    public SqlSourceBuilder<?> source(int chunkRows, Duration timeout) {
        return source().setSnapshotChunkSize(chunkRows).setConnectionTimeout(timeout);
    }

    @Override
    public SqlSourceBuilder<?> source() {
        return builders.apply("source_" + SOURCES.incrementAndGet(), db.name())
                .setDatabaseAddress(proxy.host())
                .setDatabasePort(proxy.port())
                .setDatabaseUser(db.user())
                .setDatabasePassword(db.password());
    }

    @Override
    public void disconnect() {
        proxy.disconnect();
    }

    @Override
    public void stall() {
        proxy.stall();
    }

    @Override
    public void restoreNetwork() {
        proxy.restore();
    }

    @Override
    public void crash() {
        db.server().kill();
        // What the proxy still holds would be lost with a real host.
        proxy.disconnect();
        proxy.restore();
        db.server().start();
        closeIdle();
    }

    @Override
    public void failOver() {
        DatabaseServer next = Objects.requireNonNull(replica, "Call withReplica() first");
        awaitReady(next);
        db.server().kill();
        next.promote();
        db = next.database(db.name());
        closeIdle();
        proxy.pointTo(next.port());
        proxy.restore();
    }

    /** Waits until a replica could take over. */
    protected void awaitReady(DatabaseServer replica) {
        replica.awaitCaughtUpWith(db.server());
    }

    @Override
    public void close() {
        proxy.close();
        closeIdle();
        if (replica == null) {
            db.close();
        } else {
            replica.close();
        }
    }

    private void transact(List<Write> writes, boolean commit) {
        Connection connection = idle.poll();
        try {
            if (connection == null) {
                connection = db.connect();
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                connection.setAutoCommit(false);
            }
            execute(connection, writes);
            if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
            idle.add(connection);
        } catch (SQLException e) {
            closeQuietly(connection);
            throw new IllegalStateException("A transaction failed: " + e.getMessage(), e);
        }
    }

    /** Runs neighbouring writes of one form as a batch. */
    private void execute(Connection connection, List<Write> writes) throws SQLException {
        List<String> forms = writes.stream().map(SqlSubject::statement).toList();
        int next = 0;
        while (next < writes.size()) {
            String form = forms.get(next);
            try (PreparedStatement statement = connection.prepareStatement(form)) {
                for (; next < writes.size() && forms.get(next).equals(form); next++) {
                    List<Object> values = parameters(writes.get(next));
                    for (int i = 0; i < values.size(); i++) {
                        bind(statement, i + 1, values.get(i));
                    }
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
    }

    /** Sets a parameter. */
    protected void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        statement.setObject(index, value);
    }

    private static String statement(Write write) {
        Table table = write.table();
        String where = " WHERE " + String.join(" = ? AND ", table.keyOf(0).keySet()) + " = ?";
        if (write.row() == null) {
            return "DELETE FROM " + table.name() + where;
        }
        List<String> columns = List.copyOf(table.columnsOf(write.row()).keySet());
        return write.oldId() == null
                ? "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table.name(),
                                String.join(", ", columns),
                                String.join(", ", Collections.nCopies(columns.size(), "?")))
                : "UPDATE " + table.name() + " SET " + String.join(" = ?, ", columns) + " = ?" + where;
    }

    private static List<Object> parameters(Write write) {
        List<Object> values = new ArrayList<>();
        if (write.row() != null) {
            values.addAll(write.table().columnsOf(write.row()).values());
        }
        if (write.oldId() != null) {
            values.addAll(write.table().keyOf(write.oldId()).values());
        }
        return values;
    }

    private void closeIdle() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            closeQuietly(connection);
        }
    }

    private static void closeQuietly(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException expected) {
            // Its server is gone.
        }
    }
}
