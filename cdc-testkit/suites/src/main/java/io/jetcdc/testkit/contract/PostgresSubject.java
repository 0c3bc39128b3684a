package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.PostgresServer;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.postgresql.PGConnection;

/** A database on PostgreSQL. Tables with a key keep the default replica identity. */
public final class PostgresSubject extends SqlSubject {

    private final PostgresServer server;

    public PostgresSubject(PostgresServer server, Builders builders) {
        super(server, builders);
        this.server = server;
    }

    /** Tells whether a server orders text by language. Some builds of older versions cannot. */
    public static boolean hasIcu(DatabaseServer server) {
        return !server.query("SELECT 1 FROM pg_collation WHERE collname = 'en-x-icu'")
                .isEmpty();
    }

    @Override
    public String schema() {
        return "public";
    }

    @Override
    public String definition(Table table) {
        String keyless = "; ALTER TABLE %1$s REPLICA IDENTITY FULL; CREATE INDEX ON %1$s (id)".formatted(table.name());
        return super.definition(table) + (table.key() == Table.Key.NONE ? keyless : "");
    }

    @Override
    protected String keyDefinition(Table.Key key) {
        return switch (key) {
            case NUMBER -> "id bigint PRIMARY KEY";
            case TEXT -> "word text " + (hasIcu(server) ? "COLLATE \"en-x-icu\" " : "") + "PRIMARY KEY";
            case COMPOSITE -> "tenant bigint, id bigint, PRIMARY KEY (tenant, id)";
            case UUID -> "uid uuid PRIMARY KEY";
            case NONE -> "id bigint";
        };
    }

    @Override
    protected String textType() {
        return "text";
    }

    /**
     * A standby keeps a failover slot only once the slot has caught up with the oldest catalog rows that the standby
     * has, and a source's slot rests during the snapshot. An older slot keeps those rows, so that a promotion can be
     * survived in every phase.
     */
    @Override
    protected DatabaseServer startReplica() {
        PostgresServer standby = server.startStandby();
        server.execute(
                "ALTER SYSTEM SET synchronized_standby_slots = '" + PostgresServer.STANDBY_SLOT + "'",
                "SELECT pg_reload_conf()",
                "SELECT pg_create_logical_replication_slot('older', 'pgoutput', failover => true)");
        awaitSlot(standby, "slot_name = 'older'");
        return standby;
    }

    @Override
    protected void awaitReady(DatabaseServer standby) {
        super.awaitReady(standby);
        awaitSlot(standby, "slot_name <> 'older' AND synced AND NOT temporary");
    }

    private static void awaitSlot(DatabaseServer standby, String condition) {
        Wait.untilAsserted("the standby to hold the slot", () -> {
            // This wakes the process that copies slots, which otherwise rests for up to 30 seconds.
            standby.execute("SELECT pg_reload_conf()");
            assertThat(standby.query("SELECT 1 FROM pg_replication_slots WHERE " + condition))
                    .as(standby::log)
                    .isNotEmpty();
        });
    }

    @Override
    public String series(long rows) {
        return "generate_series(1, " + rows + ") n";
    }

    /** Uses {@code COPY}, which gives many rows one log position. */
    @Override
    public void bulkLoad(Table table, long rows) {
        String lines = LongStream.rangeClosed(1, rows)
                .mapToObj(id -> id + "\t1\tloaded in bulk\n")
                .collect(Collectors.joining());
        try (Connection connection = sql().connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table.name() + " FROM STDIN", new StringReader(lines));
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void analyze(Table table) {
        sql().execute("ANALYZE " + table.name());
    }

    @Override
    public void replaceKey(Table table, String columns) {
        sql().execute("ALTER TABLE %1$s DROP CONSTRAINT %1$s_pkey, ADD PRIMARY KEY (%2$s)"
                .formatted(table.name(), columns));
    }

    /** The user's tables, each with the transactions that wrote or locked its rows. */
    @Override
    public Object writeMark() {
        return sql().query("""
                SELECT oid::regclass, query_to_xml(
                    format('SELECT count(*), max(xmin::text), max(xmax::text) FROM %s', oid::regclass), true, true, '')
                FROM pg_class WHERE relkind = 'r' AND oid >= 16384 ORDER BY oid""");
    }

    @Override
    public int catalogConnections() {
        return 1;
    }
}
