package io.jetcdc.testkit.contract;

import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database on MySQL or MariaDB. */
public final class MySqlSubject extends SqlSubject {

    private final MySqlServer server;

    public MySqlSubject(MySqlServer server, Builders builders) {
        super(server, builders);
        this.server = server;
    }

    @Override
    public String schema() {
        return database();
    }

    @Override
    protected String keyDefinition(Table.Key key) {
        return switch (key) {
            case NUMBER -> "id BIGINT PRIMARY KEY";
            case TEXT -> "word VARCHAR(40) COLLATE utf8mb4_unicode_ci PRIMARY KEY";
            case COMPOSITE -> "tenant BIGINT, id BIGINT, PRIMARY KEY (tenant, id)";
            case UUID -> server.isMariaDb() ? "uid UUID PRIMARY KEY" : "uid CHAR(36) PRIMARY KEY";
            case NONE -> "id BIGINT, INDEX (id)";
        };
    }

    @Override
    protected String textType() {
        return "LONGTEXT";
    }

    @Override
    protected DatabaseServer startReplica() {
        return server.startReplica();
    }

    @Override
    public String series(long rows) {
        // A recursive query would stop at the server's depth limit, and one long union would overrun its stack.
        int thousands = (int) ((rows + 999) / 1_000);
        return "(SELECT a.i * 100000 + b.i * 1000 + c.i + 1 AS n FROM %s a, %s b, %s c) series WHERE n <= %d ORDER BY n"
                .formatted(below((thousands + 99) / 100), below(Math.min(thousands, 100)), below(1_000), rows);
    }

    private static String below(int limit) {
        return IntStream.range(0, Math.max(1, limit))
                .mapToObj(i -> "SELECT " + i + " i")
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }

    @Override
    public void analyze(Table table) {
        sql().execute("ANALYZE TABLE " + table.name());
    }

    @Override
    public void replaceKey(Table table, String columns) {
        sql().execute("ALTER TABLE %s DROP PRIMARY KEY, ADD PRIMARY KEY (%s)".formatted(table.name(), columns));
    }

    @Override
    protected void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        super.bind(statement, index, value instanceof UUID ? value.toString() : value);
    }

    /** The end of the binlog, which every write and every DDL statement moves. */
    @Override
    public Object writeMark() {
        return server.query("SHOW BINARY LOGS");
    }
}
