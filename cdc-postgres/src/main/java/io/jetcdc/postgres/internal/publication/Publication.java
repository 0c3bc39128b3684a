package io.jetcdc.postgres.internal.publication;

import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A publication as the catalog has it now.
 *
 * @param version changes with its options
 * @param ours whether this source made it, and so may change and drop it
 * @param madeSlot whether this source also made the slot
 * @param tables the OID of each table's entry, by the table's OID
 * @param filtered the tables of which only some rows are published
 * @param columnLists the numbers of the published columns, for the tables that have such a list
 * @param schemas the OID of each schema's entry, by the schema's name
 */
public record Publication(
        int oid,
        String version,
        boolean ours,
        boolean madeSlot,
        boolean allTables,
        boolean allOperations,
        boolean viaRoot,
        boolean storedGenerated,
        Map<Integer, String> tables,
        Set<Integer> filtered,
        Map<Integer, List<String>> columnLists,
        Map<String, String> schemas) {

    public static final int SCHEMA_PUBLICATIONS = 15;

    // Through to_jsonb, a column that this version lacks reads as NULL.
    private static final String HEAD = """
            SELECT oid, xmin::text AS version, puballtables, obj_description(oid, 'pg_publication') AS mark,
                   to_jsonb(p) ->> 'pubviaroot' = 'true' AS pubviaroot,
                   pubinsert AND pubupdate AND pubdelete AND pubtruncate AS all_operations,
                   to_jsonb(p) ->> 'pubgencols' = 's' AS stored_generated
            FROM pg_publication p WHERE pubname = ?""";
    private static final String TABLES = """
            SELECT prrelid, oid, to_jsonb(r) ->> 'prqual' IS NOT NULL AS filtered,
                string_to_array(translate(to_jsonb(r) ->> 'prattrs', '[]," ', '     '), ' ') AS columns
            FROM pg_publication_rel r WHERE prpubid = ?::text::oid""";
    private static final String SCHEMAS = """
            SELECT n.nspname, p.oid FROM pg_publication_namespace p JOIN pg_namespace n ON n.oid = p.pnnspid
            WHERE p.pnpubid = ?::text::oid""";

    public static @Nullable Publication read(PostgresSession session, PostgresSettings settings) {
        Publication publication = readOptions(session, settings);
        if (publication == null) {
            return null;
        }
        String oid = Integer.toUnsignedString(publication.oid);
        session.query(TABLES, publication::addTable, oid);
        if (PostgresServerInfo.major(session) >= SCHEMA_PUBLICATIONS) {
            session.query(SCHEMAS, row -> Map.entry(row.getString(1), row.getString(2)), oid)
                    .forEach(schema -> publication.schemas.put(schema.getKey(), schema.getValue()));
        }
        return publication;
    }

    /** Reads all but what is published. */
    public static @Nullable Publication readOptions(PostgresSession session, PostgresSettings settings) {
        return session.first(
                HEAD,
                row -> {
                    String mark = row.getString("mark");
                    boolean madeSlot = mark(settings, true).equals(mark);
                    return new Publication(
                            PostgresSession.oid(row, "oid"),
                            row.getString("version"),
                            madeSlot || mark(settings, false).equals(mark),
                            madeSlot,
                            row.getBoolean("puballtables"),
                            row.getBoolean("all_operations"),
                            row.getBoolean("pubviaroot"),
                            row.getBoolean("stored_generated"),
                            new HashMap<>(),
                            new HashSet<>(),
                            new HashMap<>(),
                            new HashMap<>());
                },
                settings.publication());
    }

    /** Returns the comment by which a publication is known to be ours. */
    static String mark(PostgresSettings settings, boolean withSlot) {
        return "Jet CDC made this publication " + (withSlot ? "and" : "for") + " the slot " + settings.slot();
    }

    /** Tells whether the log has a column's values. */
    public boolean logs(CatalogTable table, CatalogTable.Attribute column) {
        List<String> list = columnLists.get(table.oid());
        return list != null
                ? list.contains(Integer.toString(column.number()))
                : !column.isGenerated()
                        || (storedGenerated && column.generated().equals("s"));
    }

    /** Tells whether the table has an entry of its own, which keeps it from being made unlogged. */
    public boolean lists(CatalogTable table) {
        return !allTables && !schemas.containsKey(table.id().schema());
    }

    /** Returns a text that stays the same while the table is published without a break, or null if it is not. */
    @Nullable
    public String membership(CatalogTable table) {
        String entry = allTables ? "all" : schemas.getOrDefault(table.id().schema(), tables.get(table.oid()));
        return entry == null ? null : version + ":" + entry;
    }

    private boolean addTable(ResultSet row) throws SQLException {
        int table = PostgresSession.oid(row, "prrelid");
        tables.put(table, row.getString("oid"));
        List<String> columns = PostgresSession.texts(row, "columns");
        if (!columns.isEmpty()) {
            columnLists.put(table, columns);
        }
        return row.getBoolean("filtered") && filtered.add(table);
    }
}
