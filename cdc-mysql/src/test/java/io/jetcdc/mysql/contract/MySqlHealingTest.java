package io.jetcdc.mysql.contract;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.healing.HealingSuite;
import io.jetcdc.testkit.server.MySqlServer;

class MySqlHealingTest extends HealingSuite {
    @Override
    protected SqlSubject open() {
        return Sources.withoutTls(MySqlServer.shared());
    }
}
