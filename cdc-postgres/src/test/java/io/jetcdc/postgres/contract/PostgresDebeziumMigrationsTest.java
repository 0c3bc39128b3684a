package io.jetcdc.postgres.contract;

import org.junit.jupiter.api.Tag;

@Tag("matrix")
class PostgresDebeziumMigrationsTest extends PostgresMigrationCasesTest {

    @Override
    protected boolean onDebezium() {
        return true;
    }
}
