package io.jetcdc.mysql.internal;

import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.mysql.internal.binlog.LogSearch;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MappingTable;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.wire.LoginRefusedException;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds all that is wrong with a server's set-up at once. Rights are tried out, so roles and wildcards count. */
final class MySqlStartChecks {

    private final MySqlServerInfo server;
    private final TableQueries tables;
    private final MySqlSettings settings;
    private final StartMode mode;
    private final List<Finding> findings = new ArrayList<>();
    private String account = "";

    MySqlStartChecks(MySqlServerInfo server, MySqlSettings settings) {
        this.server = server;
        this.tables = new TableQueries(server);
        this.settings = settings;
        this.mode = settings.sql().source().startMode();
    }

    List<Finding> run(boolean resuming) {
        try {
            String user = server.session().value("SELECT CURRENT_USER()");
            int at = user.lastIndexOf('@');
            account = SqlText.literal(user.substring(0, at)) + "@" + SqlText.literal(user.substring(at + 1));
        } catch (LoginRefusedException e) {
            return List.of(e.finding());
        } catch (ServerError e) {
            return List.of(
                    Finding.error("The session cannot be set up: " + e.getMessage(), "renew an expired password."));
        }
        if (server.version() < (server.isMariaDb() ? 10_05_00 : 5_07_08)) {
            error(
                    "The server's version is " + server.variable("version") + ".",
                    "use MySQL 5.7 or MariaDB 10.5, or later.");
            return findings;
        }
        List<TableId> ids =
                tables.captured().stream().map(TableQueries.Listed::id).toList();
        if (mode != StartMode.SNAPSHOT_ONLY) {
            checkSettings();
            checkLog();
            checkMappingTable();
        }
        if (!resuming) {
            // Later, a captured table may rightly be dropped.
            findings.addAll(new TableChecks(server, settings.sql(), account).run(ids));
        }

        return findings;
    }

    private void checkSettings() {
        if (!server.variable("log_bin").equals("ON")) {
            error(
                    "The binlog is switched off (log_bin).",
                    isRds()
                            ? "on RDS switch on automated backups; on Aurora set binlog_format=ROW in the cluster's parameter group and reboot."
                            : "put log_bin=binlog and a server_id into the server's configuration, remove skip_log_bin, and restart"
                                    + " it.");
        }
        if (isRds()) {
            findings.add(Finding.warning(
                    "By default RDS and Aurora purge the binlog as soon as they can, so a pause of the job loses its position.",
                    "CALL mysql.rds_set_configuration('binlog retention hours', 168); unless that was done."));
        }
        require("binlog_format", "ROW");
        require("binlog_row_image", "FULL");
        if (settings.sql().is(Flag.STATEMENTS)) {
            require(server.isMariaDb() ? "binlog_annotate_row_events" : "binlog_rows_query_log_events", "ON");
        }
        if (server.variable("server_id").equals(String.valueOf(settings.serverId()))) {
            error(
                    "The client id " + settings.serverId() + " is the server's own server_id.",
                    "give setDatabaseClientId another, or set none.");
        }
        String relays = server.variable("log_replica_updates").isEmpty() ? "log_slave_updates" : "log_replica_updates";
        if (server.variable(relays).equals("OFF")
                && (server.variable("wsrep_on").equals("ON") || isReplica())) {
            error(
                    "The server is a replica or a Galera node that leaves what it replicates out of its binlog.",
                    "put " + relays + "=ON into its configuration and restart it, or connect to the primary.");
        }
    }

    private boolean isReplica() {
        try {
            String status = !server.isMariaDb() && server.version() >= 8_00_22 ? "REPLICA" : "SLAVE";
            return !server.session().query("SHOW " + status + " STATUS").isEmpty();
        } catch (ServerError e) {
            // MariaDB has a right of its own for that, which a reader need not have.
            return server.isMariaDb()
                    && !server.session()
                            .row("SHOW GLOBAL STATUS LIKE 'Slaves_running'")
                            .get(1)
                            .equals("0");
        }
    }

    private void require(String variable, String value) {
        String actual = server.variable(variable);
        // MariaDB's FULL_NODUP only leaves out of the new row what the old one holds.
        if (!actual.isEmpty() && !actual.startsWith(value)) {
            String set = variable + " = " + value;
            error(
                    variable + " is " + actual + ", and must be " + value + ".",
                    (isRds()
                                    ? "set " + set + " in the parameter group"
                                    : server.isMariaDb() || server.version() < 8_00_00
                                            ? "SET GLOBAL " + set + "; put it into the configuration"
                                            : "SET PERSIST " + set + ";")
                            + " and reconnect the application's sessions.");
        }
    }

    private void checkLog() {
        if (!server.variable("log_bin").equals("ON")) {
            return;
        }
        String file = "";
        try {
            file = server.logStatus().get(0);
            Optional.ofNullable(server.logFilter()).ifPresent(findings::add);
        } catch (ServerError e) {
            denied(e, "see the binlog's position", "REPLICATION CLIENT ON *.*");
        }
        try {
            new LogSearch(server).created(server.file(file));
        } catch (ServerError e) {
            denied(e, "read the binlog", "REPLICATION SLAVE ON *.*");
        }
    }

    private void checkMappingTable() {
        MappingTable mapping = settings.mapping();
        if (mapping == null) {
            return;
        } else if (server.isMariaDb()) {
            error(
                    "MariaDB's binlog does not give the thread of a row, so a request mapping table cannot work.",
                    "remove setRequestMappingTable, and tag transactions with RequestContext.");
            return;
        }
        TableId id = server.scope().id(mapping.database(), mapping.table());
        TableDef table = tables.definition(id);
        List<ColumnDef> columns = table == null ? List.of() : table.columns();
        if (columns.stream()
                        .noneMatch(column -> column.isNamed(mapping.threadColumn())
                                && column.kind().isInteger())
                || columns.stream().noneMatch(column -> column.isNamed(mapping.requestColumn()))) {
            error(
                    "There is no request mapping table " + id + " with the integer column " + mapping.threadColumn()
                            + " and the column " + mapping.requestColumn() + ".",
                    "correct setRequestMappingTable, or GRANT SELECT ON " + SqlText.name(id) + " TO " + account + ";");
        }
    }

    private boolean isRds() {
        return server.variable("basedir").startsWith("/rdsdbbin");
    }

    private void denied(ServerError cause, String action, String right) {
        if (!cause.isAccessDenied()) {
            throw cause;
        }
        error("The user may not " + action + ".", "GRANT " + right + " TO " + account + ";");
    }

    private void error(String problem, String remedy) {
        findings.add(Finding.error(problem, remedy));
    }
}
