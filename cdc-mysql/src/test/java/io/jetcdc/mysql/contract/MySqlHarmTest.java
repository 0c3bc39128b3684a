package io.jetcdc.mysql.contract;

import io.jetcdc.testkit.contract.HarmSuite;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;

class MySqlHarmTest extends HarmSuite {
    @Override
    protected DatabaseServer startServer() {
        return MySqlServer.builder().start();
    }

    @Override
    protected SqlSubject open(DatabaseServer server) {
        return Sources.withoutTls(server);
    }

    @Override
    protected void rotateLog(SqlSubject subject) {
        subject.sql().execute("FLUSH BINARY LOGS");
    }
}
