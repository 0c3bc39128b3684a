package io.jetcdc.mysql.debezium;

import static io.jetcdc.testkit.contract.Contract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.mysql.contract.Sources;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.debezium.DebeziumSuite;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MySqlDebeziumTest extends DebeziumSuite {

    @Override
    protected SqlSubject open() {
        return Sources.on(MySqlServer.shared());
    }

    @Override
    protected String connectorClass() {
        return "io.debezium.connector.mysql.MySqlConnector";
    }

    @Override
    protected Map<String, String> properties() {
        return Map.of(
                "database.server.id", "4711", "database.whitelist", subject().database());
    }

    @Override
    protected String lenient() {
        return "SET sql_mode = ''";
    }

    @Override
    protected String values() {
        return """
                BOOLEAN | TRUE
                TINYINT | -128
                TINYINT UNSIGNED | 255
                SMALLINT UNSIGNED | 65535
                MEDIUMINT | -8388608
                INT DEFAULT 7 | -2147483648
                INT UNSIGNED | 4294967295
                BIGINT | -9223372036854775808
                BIGINT UNSIGNED | 18446744073709551615
                DECIMAL(30,4) | -12345678901234567890123456.7800
                FLOAT | 1.5
                DOUBLE | 0.1
                BIT(1) | b'1'
                BIT(12) | b'100000000001'
                BIT(64) | 0x8000000000000001
                CHAR(5) | 'ab'
                VARCHAR(20) CHARACTER SET utf8mb4 DEFAULT 'x' | 'é😀'
                VARCHAR(20) CHARACTER SET latin1 | 'é'
                TEXT | 'a''b'
                BINARY(4) | 0x0102
                VARBINARY(4) | 0x00FF
                BLOB | 0x00FF00
                ENUM('a','b') | 'b'
                SET('a','b','c') | 'a,c'
                JSON | '[1]'
                DATE | '0099-02-28'
                TIME(6) | '-838:59:58.000001'
                DATETIME | '2024-02-29 10:00:01'
                DATETIME(6) | '1000-01-01 10:00:01.000001'
                TIMESTAMP(3) NULL | '2024-02-29 10:00:01.123'
                DATE | '0000-00-00' | null
                DATETIME | '0000-00-00 00:00:00' | null
                YEAR | 2155
                POINT | ST_GeomFromText('POINT(1 2)')
                GEOMETRY | ST_GeomFromText('LINESTRING(0 0, 1 1)')""";
    }

    @Test
    void schemaRecordsComeOnceAndADroppedTableIsEmptied() {
        load(ITEMS, 1);
        load(OTHERS, 1);
        try (Tap tap = new Tap(new Gate(1)
                .guard(engine().setIncludeSchemaChanges(true)
                        .setRefreshOnSchemaChange(false)
                        .build()))) {
            tap.takeSnapshot();
            subject().addColumn(ITEMS, "extra");
            subject().sql().execute("DROP TABLE others", "ALTER TABLE items DROP COLUMN note");
            subject().sql().execute("UPDATE items SET extra = 5");
            List<ChangeRecord> records = new ArrayList<>();
            for (int count : new int[] {1, 2, 1, 1}) {
                records.addAll(tap.take(count));
                tap.restart();
            }

            assertThat(events(records))
                    .containsExactly(
                            "SCHEMA_CHANGE items",
                            "TRUNCATE others",
                            "SCHEMA_CHANGE others",
                            "SCHEMA_CHANGE items",
                            "UPDATE items 1");
            assertThat(records.get(4).value().toJson()).isEqualTo("{\"id\":1,\"version\":1,\"extra\":5}");
        }
    }

    @Test
    void cascadeStopsTheJob() {
        subject()
                .sql()
                .execute(
                        "CREATE TABLE parent (id INT PRIMARY KEY)",
                        "CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)",
                        "INSERT INTO parent VALUES (1)",
                        "INSERT INTO child VALUES (1)");
        try (Tap tap = new Tap(connector().build())) {
            tap.takeSnapshot();
            subject().sql().execute("DELETE FROM parent");

            assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll(".child", "Engine.DIRECT");
        }
    }

    @Test
    void restartBeforeAnyCheckpointSkipsNoChangeOfASourceWithoutSnapshot() {
        load(ITEMS, 0);
        Gate gate = new Gate(1);
        Pipeline pipeline = Pipeline.create();
        List<ChangeRecord> records = TestJob.collect(pipeline.readFrom(
                        gate.guard(engine().setStartMode(StartMode.STREAM_ONLY).build()))
                .withoutTimestamps());
        try (TestJob job = TestJob.beforeAnyCheckpoint(TestCluster.shared(), pipeline)) {
            int[] id = {0};
            job.await("a change", () -> {
                subject().commit(Write.insert(ITEMS, Row.of(++id[0], 1)));
                return !records.isEmpty();
            });
            String first = events(records).get(0);
            job.restart(false);

            job.await("the first change again", () -> Collections.frequency(events(records), first) == 2);
        }
    }
}
