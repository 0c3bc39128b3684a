package io.jetcdc.mysql.contract;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.cases.CaseSuite;
import io.jetcdc.testkit.contract.cases.Oracle;
import io.jetcdc.testkit.contract.cases.Right;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.sql.SQLException;
import java.util.Map;

/** Runs with GTIDs, which the contract's server does not have. */
class MySqlCasesTest extends CaseSuite {
    @Override
    protected SqlSubject open() {
        return Sources.withoutTls(MySqlServer.builder().gtid().shared());
    }

    @Override
    protected String file() {
        return "/cases/mysql-edge.sql";
    }

    @Override
    protected Map<String, Right> rights() {
        return MySqlRights.all();
    }

    @Override
    protected Oracle oracle(TestDatabase db) throws SQLException {
        return new MySqlOracle(db);
    }

    @Override
    protected AutoCloseable moveTimeZone(TestDatabase db) {
        db.execute("SET GLOBAL time_zone = '-03:30'");
        return () -> db.execute("SET GLOBAL time_zone = DEFAULT");
    }
}
