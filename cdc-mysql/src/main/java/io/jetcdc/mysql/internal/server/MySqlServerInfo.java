package io.jetcdc.mysql.internal.server;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MappingTable;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.value.Charsets;
import io.jetcdc.mysql.internal.wire.Connector;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server, asked over a connection that is opened when first needed and is never left in a transaction. */
public final class MySqlServerInfo {
    private static final String VARIABLES = "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'server_id',"
            + " 'server_uuid', 'log_bin', 'binlog_format', 'binlog_row_image', 'gtid_mode', 'lower_case_table_names',"
            + " 'log_replica_updates', 'log_slave_updates', 'binlog_rows_query_log_events',"
            + " 'binlog_annotate_row_events', 'innodb_native_foreign_keys', 'binlog_order_commits', 'wsrep_on', 'basedir')";

    private final Connector connector;
    private final TableFilter filter;
    private final @Nullable MappingTable mapping;
    private final Charsets charsets = new Charsets(sql -> session().row(sql));
    private final Map<Integer, String> collationCharsets = new HashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private @Nullable MySqlSession session;

    /** A binlog file that the server still has. */
    public record StoredFile(LogFile file, long size) {}

    public MySqlServerInfo(Connector connector, TableFilter filter, @Nullable MappingTable mapping) {
        this.connector = connector;
        this.mapping = mapping;
        this.filter = filter;
    }

    public Login login() {
        return connector.login();
    }

    public MySqlSession session() {
        if (session == null) {
            session = variables.isEmpty() ? connector.connect() : newSession();
        }
        return session;
    }

    /** Opens another connection, making sure that a proxy or a failover has not led it elsewhere. */
    public MySqlSession newSession() {
        String expected = identity();
        MySqlSession other = connector.connect();
        if (!other.value("SELECT @@global." + identityVariable()).equals(expected)) {
            other.close();
            throw new ConnectionLostException("Connections to " + login() + " lead to different servers.", null);
        }
        return other;
    }

    /** Returns a global setting as it was when first asked for, or an empty text if the server has no such one. */
    public String variable(String name) {
        if (variables.isEmpty()) {
            session().query(VARIABLES).forEach(row -> variables.put(row.get(0), row.get(1)));
        }
        return variables.getOrDefault(name, "");
    }

    public boolean isMariaDb() {
        return variable("server_uuid").isEmpty();
    }

    /** Returns the version as one number, such as 80402. */
    public int version() {
        String[] parts = variable("version").split("\\D+", -1);
        return Integer.parseInt(parts[0]) * 10_000 + Integer.parseInt(parts[1]) * 100 + Integer.parseInt(parts[2]);
    }

    public String identity() {
        return variable(identityVariable());
    }

    private String identityVariable() {
        return isMariaDb() ? "server_id" : "server_uuid";
    }

    public boolean hasGtids() {
        return isMariaDb() || variable("gtid_mode").equals("ON");
    }

    public Scope scope() {
        return new Scope(filter, !variable("lower_case_table_names").equals("0"), isMariaDb(), mapping);
    }

    public Charsets charsets() {
        return charsets;
    }

    /** Returns the character set of a collation's number, or an empty text. */
    public String charsetOf(int collation) {
        if (collationCharsets.isEmpty()) {
            String table =
                    isMariaDb() && version() >= 10_10_00 ? "COLLATION_CHARACTER_SET_APPLICABILITY" : "COLLATIONS";
            for (List<String> row : session().query("SELECT ID, CHARACTER_SET_NAME FROM information_schema." + table)) {
                collationCharsets.put(Integer.valueOf(row.get(0)), ColumnDef.charsetNamed(row.get(1)));
            }
        }
        return collationCharsets.getOrDefault(collation, "");
    }

    /** Returns the file, the offset, the two lists of databases that filter the binlog, and MySQL's GTIDs. */
    public List<String> logStatus() {
        return session().row(!isMariaDb() && version() >= 8_02_00 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    }

    /** Returns the end of the log. Unless writes are held off, its file offset may be ahead of its GTIDs. */
    public Point end() {
        String mariaDbGtids = isMariaDb() ? session().value("SELECT @@global.gtid_binlog_pos") : "";
        List<String> status = logStatus();
        Gtids gtids = hasGtids() ? Gtids.parse(isMariaDb() ? mariaDbGtids : status.get(4), isMariaDb()) : null;
        return new Point(file(status.get(0)), Long.parseLong(status.get(1)), gtids);
    }

    /** Returns {@link #committing}, or 0 where {@link #end} has GTIDs to tell what is visible. */
    public long uncommitted() {
        return hasGtids() ? 0 : committing();
    }

    /**
     * Returns how many of the last logged transactions may not be visible yet on MySQL. From when it is logged until it
     * is committed, a transaction owns its GTID or is counted as anonymous.
     */
    public long committing() {
        long count = session()
                        .value("SELECT @@global.gtid_owned")
                        .chars()
                        .filter(character -> character == '#')
                        .count()
                + Long.parseLong(session()
                        .row("SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'")
                        .get(1));
        return count == 0 || variable("binlog_order_commits").equals("ON") ? count : Integer.MAX_VALUE;
    }

    /** Tells whether every transaction from a file on has a GTID on MySQL. Each change of that setting starts a new file. */
    public boolean hasGtidsFrom(LogFile file) {
        if (isMariaDb()
                || !session().value("SELECT @@global.gtid_mode").equals("ON")
                || !logStatus().get(0).equals(file.name())) {
            return false;
        }
        variables.put("gtid_mode", "ON");
        return true;
    }

    /** Tells whether the binlog holds the rows that foreign keys change, as from MySQL 9.6 it does. */
    public boolean logsCascades() {
        return variable("innodb_native_foreign_keys").equals("OFF");
    }

    /** Starts a consistent read on MariaDB and returns its place, without GTIDs. */
    public Point startSnapshot(MySqlSession reader) {
        reader.query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        Map<String, String> status = new HashMap<>();
        reader.query("SHOW STATUS LIKE 'Binlog_snapshot_%'").forEach(row -> status.put(row.get(0), row.get(1)));
        return new Point(
                file(status.getOrDefault("Binlog_snapshot_file", "")),
                Long.parseLong(status.getOrDefault("Binlog_snapshot_position", "0")),
                null);
    }

    /** Returns the error for a server whose binlog is filtered, or null. */
    public @Nullable Finding logFilter() {
        List<String> status = logStatus();
        return status.get(2).isEmpty() && status.get(3).isEmpty()
                ? null
                : Finding.error(
                        "The binlog leaves out the databases that binlog_do_db or binlog_ignore_db say. That hides a"
                                + " TRUNCATE or ALTER of any table, if its session uses such a database or none.",
                        "remove both from the server's configuration and restart it. A replica can filter with"
                                + " replicate_wild_ignore_table instead.");
    }

    public LogFile file(String name) {
        return new LogFile(identity(), name, 0);
    }

    /** Returns the binlog files, oldest first. */
    public List<StoredFile> files() {
        return session().query("SHOW BINARY LOGS").stream()
                .map(row -> new StoredFile(file(row.get(0)), Long.parseLong(row.get(1))))
                .toList();
    }

    /** Returns a time in epoch milliseconds that no later commit is stamped before. */
    public long time() {
        long millis = Long.parseLong(session().value("SELECT FLOOR(UNIX_TIMESTAMP(NOW(6)) * 1000)"));
        // MariaDB stamps a commit with the second in which its statement began.
        return isMariaDb() ? millis / 1000 * 1000 - 1000 : millis;
    }

    /** Gives up the connection until it is needed again. */
    public void disconnect() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    /** Opens another connection, whose transactions each read as of one moment. */
    public MySqlSession newReader() {
        MySqlSession reader = newSession();
        reader.query("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        return reader;
    }
}
