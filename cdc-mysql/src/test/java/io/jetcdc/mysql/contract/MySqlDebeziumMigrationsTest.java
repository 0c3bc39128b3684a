package io.jetcdc.mysql.contract;

import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MySqlDebeziumMigrationsTest extends MySqlMigrationCasesTest {

    @Override
    protected boolean onDebezium() {
        return true;
    }
}
