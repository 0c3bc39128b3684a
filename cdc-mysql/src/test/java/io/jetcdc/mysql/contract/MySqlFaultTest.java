package io.jetcdc.mysql.contract;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.fault.Loss;
import io.jetcdc.testkit.contract.fault.SqlFaultSuite;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlFaultTest extends SqlFaultSuite {
    @Override
    protected DatabaseServer startServer(boolean replicated) {
        return (replicated ? MySqlServer.builder().gtid() : MySqlServer.builder()).start();
    }

    @Override
    protected SqlSubject open(DatabaseServer server) {
        return Sources.on(server);
    }

    @Override
    protected List<Loss> losses() {
        return List.of(
                new Loss("binlog purged", "purged", subject -> purge(subject.sql())),
                new Loss("binlog reset", "reset", subject -> reset(subject.sql())));
    }

    /** Such a table is read while the log streams, and here is still in the queue at the export. */
    @Test
    void jobFromAnOlderExportSweepsAMyIsamTableToo() throws Exception {
        startFromAnOlderExport(false, 1_000, (subject, gate) -> {
            subject.sql().execute("ALTER TABLE items ENGINE = MyISAM");
            gate.closeAtStreaming();
        });
    }

    String resetStatement() {
        return "RESET BINARY LOGS AND GTIDS";
    }

    // A file stays for as long as a reader has it open.
    private static void purge(Sql sql) {
        Wait.until("the old binlog to go", () -> {
            sql.execute("FLUSH BINARY LOGS");
            List<List<String>> files = sql.query("SHOW BINARY LOGS");
            sql.execute("PURGE BINARY LOGS TO '" + files.get(files.size() - 1).get(0) + "'");
            return sql.query("SHOW BINARY LOGS").size() == 1;
        });
    }

    private void reset(Sql sql) {
        Wait.until(
                "the readers to go",
                () -> sql.query("SELECT 1 FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                        .isEmpty());
        sql.execute(resetStatement());
    }
}
