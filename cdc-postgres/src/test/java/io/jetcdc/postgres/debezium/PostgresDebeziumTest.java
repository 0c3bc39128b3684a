package io.jetcdc.postgres.debezium;

import static io.jetcdc.testkit.contract.Contract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.postgres.contract.Sources;
import io.jetcdc.testkit.contract.PostgresSubject;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.debezium.DebeziumSuite;
import io.jetcdc.testkit.server.PostgresServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresDebeziumTest extends DebeziumSuite {
    private static final String OUR_SLOTS = " FROM pg_replication_slots WHERE database = current_database()";

    @Override
    protected SqlSubject open() {
        return new PostgresSubject(PostgresServer.shared(), new Sources());
    }

    @Override
    protected String connectorClass() {
        return "io.debezium.connector.postgresql.PostgresConnector";
    }

    @Override
    protected Map<String, String> properties() {
        return Map.of(
                "database.dbname", subject().database(), "slot.name", subject().database());
    }

    @Override
    protected String values() {
        return """
                boolean | true
                smallint | -32768
                integer DEFAULT 7 | -2147483648
                bigint | 9223372036854775807
                oid | 4294967295
                numeric(30,4) | -12345678901234567890123456.78
                numeric | 1.25
                real | 1.1
                double precision | 'NaN'
                money | 12.34
                char(5) | 'ab'
                varchar(9) DEFAULT 'x' | 'é😀'
                text | 'a''b'
                bytea | '\\x00ff'
                bit(1) | B'1'
                bit(12) | B'000000000101'
                varbit(12) | B'101'
                uuid | '123e4567-e89b-12d3-a456-426614174000'
                json | '{"a":  1}'
                jsonb | '{"a": [1]}'
                xml | '<a/>'
                inet | '10.0.0.1/8'
                macaddr | '08:00:2b:01:02:03'
                int4range | '[1,5)'
                tsvector | 'a b'
                date | '0099-02-28'
                time | '10:00:01.000001'
                timetz | '10:00:01+00'
                timestamp(3) | '2024-02-29 10:00:01.123'
                timestamp | '1000-01-01 10:00:01.000001'
                timestamp | 'infinity'
                timestamptz | '2024-02-29 10:00:01.000001+02'
                timestamptz | '-infinity'
                interval | '1 year 2 months 3 days 04:05:06.5'
                integer[] | '{1,NULL}'
                text[] | '{a,"b c"}'
                numeric(5,2)[] | '{1.5}'
                uuid[] | '{123e4567-e89b-12d3-a456-426614174000}'
                numeric | 1.250 | BigDecimal 1.25
                varbit(12) | B'0101' | String 101
                timetz | '10:00:01+02' | OffsetTime 08:00:01Z
                date[] | '{2024-02-29}'""";
    }

    @Test
    void slotFollowsCheckpointsAndNothingElse() {
        load(ITEMS, 1);
        try (var run = StandaloneRun.withCheckpoints(engine().build(), List.of())) {
            List<ChangeRecord> records = new ArrayList<>();
            String before = null;
            for (int id = 2; id <= 4; id++) {
                int count = id - 1;
                Wait.until("a record", () -> {
                    records.addAll(run.poll(Duration.ofMillis(50)));
                    return records.size() >= count;
                });
                before = before == null ? confirmed() : before;
                subject().commit(Write.insert(ITEMS, Row.of(id, 1)));
            }
            assertThat(confirmed()).isEqualTo(before);

            String unmoved = before;
            Wait.until("the slot to move", () -> {
                run.poll(Duration.ofMillis(50));
                run.checkpoint();
                return !confirmed().equals(unmoved);
            });
        }
    }

    @Test
    void slotAheadOfTheCheckpointStopsTheSourceOrLeadsToANewSnapshot() {
        load(ITEMS, 1);
        try (Tap strict = new Tap(engine());
                Tap refreshing = new Tap(engine().setRefreshOnLostPosition(true))) {
            for (Tap tap : List.of(strict, refreshing)) {
                tap.takeSnapshot();
                tap.close();
            }
            subject().commit(Write.changeKey(ITEMS, 1, Row.of(2, 1)));
            Wait.until(
                    "free slots",
                    () -> sql("SELECT bool_or(active)" + OUR_SLOTS).equals("f"));
            subject().sql().execute("SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + OUR_SLOTS);

            strict.restart();
            assertThatThrownBy(() -> strict.take(1)).hasMessageContainingAll("ahead of the position", "Remedy");
            refreshing.restart();
            assertThat(events(refreshing.take(2))).containsExactly("TRUNCATE items", "SYNC items 2");
        }
    }

    @Test
    void partitionsComeUnderTheirRootToastIsWholeAndNothingIsLeftBehind() {
        subject().sql().execute("""
                CREATE TABLE parts (id int PRIMARY KEY, n int, big text) PARTITION BY RANGE (id);
                CREATE TABLE part1 PARTITION OF parts DEFAULT;
                INSERT INTO parts SELECT 1, 1, string_agg(md5(i::text), '') FROM generate_series(1, 1000) i""");
        var source = engine().build();
        try (Tap tap = new Tap(source)) {
            assertThat(events(tap.takeSnapshot())).containsExactly("SYNC parts 1");
            subject().sql().execute("UPDATE parts SET n = 2");
            List<ChangeRecord> update = tap.take(1);

            assertThat(events(update)).containsExactly("UPDATE parts 1");
            assertThat(update.get(0).value().toMap()).containsEntry("big", sql("SELECT big FROM parts"));
        }
        PostgresCdcSources.dropServerObjects(source);
        assertThat(sql("SELECT count(*)" + OUR_SLOTS)).isEqualTo("0");
        assertThat(sql("SELECT count(*) FROM pg_publication")).isEqualTo("0");
    }

    @Test
    void heartbeatQueryMovesTheSlotWhileOnlyOtherTablesAreWritten() {
        load(ITEMS, 1);
        load(OTHERS, 0);
        try (Tap tap = new Tap(engine().setTableIncludeList("public.items")
                .setCustomProperty(
                        "heartbeat.action.query", "SELECT pg_logical_emit_message(true, 'heartbeat', '')"))) {
            tap.takeSnapshot();
            subject().commit(Write.insertRange(OTHERS, 1, 10));
            String passed = "SELECT confirmed_flush_lsn >= '" + sql("SELECT pg_current_wal_lsn()") + "'" + OUR_SLOTS;
            tap.readUntil("the slot to move", () -> sql(passed).equals("t"));

            assertThat(events(tap.all())).containsExactly("SYNC items 1");
        }
    }

    @Test
    void secondConnectorDoesNotSilenceTheFirst() {
        load(ITEMS, 1);
        load(OTHERS, 1);
        try (Tap first = new Tap(
                connector().setProperty("table.include.list", "public.items").build())) {
            first.takeSnapshot();
            try (Tap second = new Tap(connector()
                    .setProperty("slot.name", subject().database() + "_2")
                    .setProperty("table.include.list", "public.others")
                    .build())) {
                second.takeSnapshot();
                subject().commit(Write.insert(ITEMS, Row.of(2, 1)), Write.insert(OTHERS, Row.of(2, 1)));

                assertThat(events(first.take(1))).containsExactly("INSERT items 2");
                assertThat(events(second.take(1))).containsExactly("INSERT others 2");
            }
        }
    }

    @Test
    void slotThatWasReadThroughDebeziumsPublicationKeepsIt() {
        load(ITEMS, 0);
        subject()
                .sql()
                .execute(
                        "CREATE PUBLICATION dbz_publication FOR TABLE items",
                        "SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
        subject().commit(Write.insert(ITEMS, Row.of(1, 1)));
        try (Tap tap =
                new Tap(connector().setProperty("snapshot.mode", "no_data").build())) {
            assertThat(events(tap.take(1))).containsExactly("INSERT items 1");
            tap.restart();
            subject().commit(Write.insert(ITEMS, Row.of(2, 1)));

            assertThat(events(tap.take(1))).containsExactly("INSERT items 2");
            assertThat(sql("SELECT string_agg(pubname, ',') FROM pg_publication"))
                    .isEqualTo("dbz_publication");
        }
    }

    @Test
    void tableWithoutAKeyIsNeverPublished() {
        load(ITEMS, 1);
        subject().sql().execute("CREATE TABLE loose AS SELECT 1 AS n");
        try (Tap refused = new Tap(connector().build())) {
            assertThatThrownBy(refused::takeSnapshot).hasMessageContainingAll("public.loose", "replica identity");
        }
        subject().sql().execute("UPDATE loose SET n = 2", "DROP TABLE loose");
        try (Tap tap = new Tap(connector().build())) {
            tap.takeSnapshot();
            subject().sql().execute("CREATE TABLE loose AS SELECT 1 AS n");
            tap.readUntil("the table to wait", () -> tap.metric(Metric.TABLES_WAITING) == 1);
            subject().sql().execute("UPDATE loose SET n = 2", "ALTER TABLE items DROP CONSTRAINT items_pkey");

            assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll("public.items", "Engine.DIRECT");
            assertThat(sql("SELECT count(*) FROM pg_publication_tables")).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT pg_drop_replication_slot(current_database()); SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput') | made anew
            DROP PUBLICATION {name}; CREATE PUBLICATION {name} FOR TABLE parts | dropped or replaced
            ALTER PUBLICATION {name} DROP TABLE parts; INSERT INTO parts VALUES (2); ALTER PUBLICATION {name} ADD TABLE parts | Engine.DIRECT
            DROP TABLE part1 | Engine.DIRECT
            """)
    void gapWhileSuspendedStopsTheConnector(String statements, String message) {
        subject()
                .sql()
                .execute(
                        "CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                        "CREATE TABLE part1 PARTITION OF parts DEFAULT",
                        "INSERT INTO parts VALUES (1)");
        try (Tap tap = new Tap(connector().build())) {
            tap.takeSnapshot();
            tap.close();
            Wait.until(
                    "a free slot",
                    () -> sql("SELECT bool_or(active)" + OUR_SLOTS).equals("f"));
            subject().sql().execute("INSERT INTO parts VALUES (3)");
            subject()
                    .sql()
                    .execute(statements.replace("{name}", subject().database()).split("; "));
            tap.restart();

            assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll(message, "Remedy");
        }
    }

    @Test
    void snapshotTakesANewSlotAlsoWhereOneWasSupplied() {
        load(ITEMS, 1);
        subject().sql().execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
        subject().commit(Write.insert(ITEMS, Row.of(2, 1)));
        String later = "SELECT confirmed_flush_lsn >= '" + sql("SELECT pg_current_wal_lsn()") + "'" + OUR_SLOTS;
        try (var run = StandaloneRun.withCheckpoints(connector().build(), List.of())) {
            Wait.until("a row", () -> !run.poll(Duration.ofMillis(50)).isEmpty());

            assertThat(sql(later)).isEqualTo("t");
        }
    }

    @Test
    void newTableIsCapturedIfItIsPublishedBeforeItsFirstRow() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(engine())) {
            tap.takeSnapshot();
            tap.close();
            load(OTHERS, 0);
            tap.restart();
            tap.takeSnapshot();
            subject().commit(Write.insert(OTHERS, Row.of(1, 1)));
            assertThat(events(tap.take(1))).containsExactly("INSERT others 1");

            subject().sql().execute("CREATE TABLE filled (id int PRIMARY KEY); INSERT INTO filled VALUES (1)");
            assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll("public.filled", "Engine.DIRECT");
        }
    }

    @Test
    void yugabyteIsRecognisedOnBothEngines() {
        load(ITEMS, 1);
        // Stands in for the function by which YugabyteDB lists its servers.
        subject().sql().execute("CREATE FUNCTION pg_catalog.yb_servers() RETURNS int LANGUAGE sql AS 'SELECT 1'");
        for (Engine engine : Engine.values()) {
            try (Tap tap = new Tap(subject().source().setEngine(engine))) {
                assertThatThrownBy(tap::takeSnapshot).hasMessageContaining("YugabyteCdcSources");
            }
        }
    }

    private String confirmed() {
        return sql("SELECT confirmed_flush_lsn" + OUR_SLOTS);
    }

    private String sql(String query) {
        return subject().sql().queryValue(query);
    }
}
