package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the definitions of the captured tables. None of its queries takes a lock on them, unless it says so. */
public final class PostgresCatalog {
    // pg_repack works on a copy of a table, and a log of its changes, in a schema of its own.
    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname, c.relispartition
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
              AND n.nspname NOT IN ('pg_catalog', 'information_schema')
                AND NOT (n.nspname = 'repack' AND EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_repack'))""";

    private static final String ESTIMATE = """
            WITH RECURSIVE tree (oid) AS (
                SELECT to_regclass(?)::oid
                UNION ALL
                SELECT i.inhrelid FROM tree t JOIN pg_inherits i ON i.inhparent = t.oid
                WHERE (SELECT relispartition FROM pg_class WHERE oid = i.inhrelid))
            SELECT sum((SELECT CASE WHEN reltuples > 0 THEN reltuples::bigint ELSE pg_stat_get_live_tuples(oid) END
                        FROM pg_class WHERE oid = tree.oid AND relkind = 'r'))::bigint FROM tree""";

    private final PostgresSettings settings;
    private final Types types = new Types();
    private final Descriptions descriptions;
    private final Map<TableId, Boolean> kept = new HashMap<>();

    public PostgresCatalog(PostgresSettings settings) {
        this.settings = settings;
        this.descriptions = new Descriptions(settings.database());
    }

    private record Listed(int oid, TableId id, boolean partition) {}

    public Types types() {
        return types;
    }

    /** Returns the tables that the filter keeps, by OID, in the order of their names. */
    public Map<Integer, TableId> list(PostgresSession session) {
        return list(session, false);
    }

    /** Returns the partitions whose own names the filter would keep. */
    public Collection<TableId> matchingPartitions(PostgresSession session) {
        return list(session, true).values();
    }

    public List<CatalogTable> captured(PostgresSession session) {
        return describe(session, list(session).keySet());
    }

    /** Returns those of the tables that still exist. */
    public List<CatalogTable> describe(PostgresSession session, Collection<Integer> oids) {
        return descriptions.of(session, oids);
    }

    /** Returns the table of a name, which the caller has locked, or null if that is a partition or no table. */
    @Nullable
    public CatalogTable describe(PostgresSession session, TableId id) {
        List<Integer> oids = session.query(
                TABLES + " AND NOT c.relispartition AND c.oid = to_regclass(?)",
                row -> PostgresSession.oid(row, "oid"),
                Quote.table(id));
        return describe(session, oids).stream().findFirst().orElse(null);
    }

    /** Returns a table's captured columns, given the names under which any are {@linkplain PostgresExclusions excluded}. */
    public RowLayout layout(PostgresSession session, CatalogTable table, Map<Integer, String> exclusions) {
        List<String> key = table.key();
        return new RowLayout(
                table.id(),
                table.attributes().stream()
                        .filter(column -> settings.filter()
                                .keeps(
                                        table.id(),
                                        column.name(),
                                        exclusions.getOrDefault(column.number(), ""),
                                        key.contains(column.name())))
                        .map(column -> new RowLayout.Field(
                                column.name(), column.type(), types.get(session, column.type(), column.modifier())))
                        .toList(),
                key);
    }

    public long estimateRows(PostgresSession session, TableId id) {
        return session.one(ESTIMATE, row -> row.getLong(1), Quote.table(id));
    }

    /** Tells whether a table or partition has no page of rows. This locks it; one that stays locked is not empty. */
    public static boolean isEmpty(PostgresSession session, CatalogTable.Part part) {
        try {
            return session.one(
                    "SELECT pg_relation_size(?::text::oid) = 0",
                    row -> row.getBoolean(1),
                    Integer.toUnsignedString(part.oid()));
        } catch (SqlFailure e) {
            if (e.isLockWait()) {
                return false;
            }
            throw e;
        }
    }

    private Map<Integer, TableId> list(PostgresSession session, boolean partitions) {
        List<Listed> all = session.query(
                TABLES,
                row -> new Listed(
                        PostgresSession.oid(row, "oid"), descriptions.id(row), row.getBoolean("relispartition")));
        kept.keySet().retainAll(all.stream().map(Listed::id).collect(Collectors.toSet()));
        Map<Integer, TableId> tables = new LinkedHashMap<>();
        all.stream()
                .filter(table -> table.partition() == partitions)
                .filter(table -> kept.computeIfAbsent(table.id(), settings.filter()::keeps))
                .sorted(Comparator.comparing(table -> table.id().toString()))
                .forEach(table -> tables.put(table.oid(), table.id()));
        return tables;
    }

    /** Returns the columns whose texts are equal only if their characters are, perhaps but for trailing spaces. */
    public Map<String, Collation> collations(PostgresSession session, TableId table) {
        String sql = """
                SELECT a.attname, b.oid = 'pg_catalog.bpchar'::regtype
                FROM pg_catalog.pg_attribute a
                JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
                JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
                JOIN pg_catalog.pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
                LEFT JOIN pg_catalog.pg_collation o ON o.oid = a.attcollation
                WHERE n.nspname = ? AND c.relname = ? AND a.attnum > 0 AND coalesce(o.collisdeterministic, true)
                AND (b.typtype = 'e' OR b.oid = ANY ('{text, varchar, bpchar, name, inet, cidr, macaddr}'::regtype[]))""";
        Map<String, Collation> collations = new HashMap<>();
        session.query(
                        sql,
                        row -> Map.entry(row.getString(1), row.getBoolean(2) ? Collation.PADDED : Collation.EXACT),
                        table.schema(),
                        table.table())
                .forEach(column -> collations.put(column.getKey(), column.getValue()));
        return collations;
    }
}
