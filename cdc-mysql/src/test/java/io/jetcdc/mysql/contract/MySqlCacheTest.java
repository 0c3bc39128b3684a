package io.jetcdc.mysql.contract;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.cache.CacheSuite;
import io.jetcdc.testkit.contract.fault.Loss;
import io.jetcdc.testkit.server.MySqlServer;
import java.util.List;

class MySqlCacheTest extends CacheSuite {

    @Override
    protected SqlSubject open() {
        return Sources.withoutTls(MySqlServer.shared());
    }

    @Override
    protected List<Loss> losses() {
        return new MySqlFaultTest().losses();
    }
}
