package io.jetcdc.mysql.contract;

import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.testkit.contract.MySqlSubject;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;

/** The source that the shared suites test. */
public final class Sources implements SqlSubject.Builders {
    public static SqlSubject on(DatabaseServer server) {
        return new MySqlSubject((MySqlServer) server, new Sources());
    }

    /** For suites that log in often or read much. Without the optimising compiler, TLS is most of their work. */
    static SqlSubject withoutTls(DatabaseServer server) {
        return new MySqlSubject(
                (MySqlServer) server,
                (name, database) -> new Sources().apply(name, database).setSslMode("disabled"));
    }

    @Override
    public MySqlCdcSources.Builder apply(String name, String database) {
        return MySqlCdcSources.mysql(name).setDatabaseIncludeList(database);
    }
}
