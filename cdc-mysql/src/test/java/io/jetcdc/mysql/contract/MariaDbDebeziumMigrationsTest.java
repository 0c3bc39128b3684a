package io.jetcdc.mysql.contract;

import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MariaDbDebeziumMigrationsTest extends MariaDbMigrationCasesTest {

    @Override
    protected boolean onDebezium() {
        return true;
    }
}
