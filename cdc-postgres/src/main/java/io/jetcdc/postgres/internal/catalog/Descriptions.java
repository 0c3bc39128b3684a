package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.postgres.internal.catalog.CatalogTable.Attribute;
import io.jetcdc.postgres.internal.catalog.CatalogTable.Index;
import io.jetcdc.postgres.internal.catalog.CatalogTable.Part;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.position.TableDefinition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The queries that describe tables. They take no lock on them. */
final class Descriptions {
    // ATTACH PARTITION rewrites the entry of every column but the system's; PARTITION OF writes them all at once.
    private static final String PARTS = """
            WITH RECURSIVE tree (root, oid, attached_by) AS (
                SELECT o, o, '0' FROM unnest(?::text::oid[]) o
                UNION ALL
                SELECT t.root, i.inhrelid, i.xmin::text FROM tree t JOIN pg_inherits i ON i.inhparent = t.oid
                WHERE NOT i.inhdetachpending)
            SELECT t.root, c.oid, c.relname, c.relkind, c.relpersistence, c.relreplident, c.relfilenode, c.relispartition,
                (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace), c.xmin::text AS changed_by, t.attached_by,
                (SELECT xmin::text FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND objsubid = 0
                    AND refclassid = 'pg_namespace'::regclass LIMIT 1) AS placed_by,
                c.relispartition AND (
                    SELECT count(DISTINCT a.xmin::text || ':' || a.cmin::text) FILTER (WHERE a.attnum > 0)
                        = count(DISTINCT a.xmin::text || ':' || a.cmin::text)
                    FROM pg_attribute a WHERE a.attrelid = c.oid AND NOT a.attisdropped) AS born,
                ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND atthasmissing) AS filled,
                pg_has_role(c.relowner, 'USAGE') AS owned, row_security_active(c.oid) AS row_security
            FROM tree t, LATERAL (SELECT xmin, * FROM pg_class WHERE oid = t.oid OFFSET 0) c
            WHERE c.relpersistence <> 't'""";

    private static final String INDEXES = """
            SELECT i.indrelid, i.indexrelid, (SELECT relname FROM pg_class WHERE oid = i.indexrelid), i.indisprimary,
                i.indisreplident, i.indimmediate, k.names
            FROM pg_index i, LATERAL (SELECT ARRAY(
                SELECT (SELECT a.attname::text FROM pg_attribute a
                        WHERE a.attrelid = i.indrelid AND a.attnum = i.indkey[n] AND a.attnotnull AND NOT EXISTS (
                            SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'n' AND NOT convalidated
                                AND conkey[1] = a.attnum))
                FROM generate_series(0, i.indnkeyatts - 1) n) AS names) k
            WHERE i.indrelid = ANY (?::text::oid[]) AND i.indisunique AND i.indpred IS NULL
                AND array_position(k.names, NULL) IS NULL
                AND (i.indisvalid OR (SELECT relkind = 'p' FROM pg_class WHERE oid = i.indrelid))
            ORDER BY i.indexrelid""";

    private static final String ATTRIBUTES = """
            SELECT attrelid, attnum, attname, atttypid, atttypmod, attgenerated, attcollation, xmin::text AS version,
                CASE WHEN attgenerated <> '' THEN (SELECT oid FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum)
                END AS expression,
                has_column_privilege(attrelid, attnum, 'SELECT')
                    AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = attrelid), 'USAGE') AS readable
            FROM pg_attribute
            WHERE attrelid = ANY (?::text::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum""";

    private static final int FIRST_USER_OID = 16_384;

    private final String database;

    Descriptions(String database) {
        this.database = database;
    }

    /** A table, or a partition or an heir of one. */
    private record Member(
            int root,
            Function<List<Index>, Part> part,
            int oid,
            boolean partition,
            int placedBy,
            boolean owned,
            boolean rowSecurity) {}

    private record Described(int table, int type, Function<Meaning, Attribute> attribute) {}

    /** Returns those of the tables that still exist. */
    List<CatalogTable> of(PostgresSession session, Collection<Integer> oids) {
        List<Member> members = session.query(PARTS, this::member, PostgresSession.oids(oids));
        Map<Integer, List<Index>> indexes = grouped(session.query(
                INDEXES,
                Descriptions::index,
                PostgresSession.oids(members.stream().map(Member::oid).toList())));
        Map<Integer, List<Attribute>> attributes = attributes(session, oids);
        Map<Integer, List<Member>> trees = members.stream().collect(Collectors.groupingBy(Member::root));
        List<CatalogTable> tables = new ArrayList<>();
        for (int oid : oids) {
            Member root = null;
            List<Part> partitions = new ArrayList<>();
            List<TableId> heirs = new ArrayList<>();
            for (Member member : trees.getOrDefault(oid, List.of())) {
                Part part = member.part.apply(indexes.getOrDefault(member.oid, List.of()));
                if (member.oid == oid) {
                    root = member;
                } else if (member.partition) {
                    partitions.add(part);
                } else {
                    heirs.add(part.id());
                }
            }
            if (root != null) {
                tables.add(new CatalogTable(
                        root.part.apply(indexes.getOrDefault(oid, List.of())),
                        partitions,
                        heirs,
                        attributes.getOrDefault(oid, List.of()),
                        root.placedBy,
                        root.owned,
                        root.rowSecurity));
            }
        }
        return tables;
    }

    TableId id(ResultSet row) throws SQLException {
        return new TableId(database, row.getString("nspname"), row.getString("relname"));
    }

    private static Map<Integer, List<Attribute>> attributes(PostgresSession session, Collection<Integer> oids) {
        List<Described> columns = session.query(ATTRIBUTES, Descriptions::attribute, PostgresSession.oids(oids));
        Set<Integer> types = columns.stream()
                .map(Described::type)
                .filter(type -> Integer.compareUnsigned(type, FIRST_USER_OID) >= 0)
                .collect(Collectors.toSet());
        Map<Integer, Meaning> meanings = types.isEmpty() ? Map.of() : Meaning.ofTypes(session, types);
        return grouped(columns.stream()
                .map(column -> Map.entry(
                        column.table, column.attribute.apply(meanings.getOrDefault(column.type, Meaning.PLAIN))))
                .toList());
    }

    private Member member(ResultSet row) throws SQLException {
        int oid = PostgresSession.oid(row, "oid");
        TableId id = id(row);
        char kind = row.getString("relkind").charAt(0);
        boolean logged = row.getString("relpersistence").equals("p");
        char identity = row.getString("relreplident").charAt(0);
        var storage = new TableDefinition.Storage(
                PostgresSession.oid(row, "relfilenode"), PostgresSession.oid(row, "attached_by"));
        int changedBy = PostgresSession.oid(row, "changed_by");
        boolean born = row.getBoolean("born");
        List<String> filled = PostgresSession.texts(row, "filled");
        return new Member(
                PostgresSession.oid(row, "root"),
                indexes -> new Part(oid, id, kind, logged, identity, indexes, storage, changedBy, born, filled),
                oid,
                row.getBoolean("relispartition"),
                PostgresSession.oid(row, "placed_by"),
                row.getBoolean("owned"),
                row.getBoolean("row_security"));
    }

    private static Map.Entry<Integer, Index> index(ResultSet row) throws SQLException {
        return Map.entry(
                PostgresSession.oid(row, "indrelid"),
                new Index(
                        PostgresSession.oid(row, "indexrelid"),
                        row.getString("relname"),
                        PostgresSession.texts(row, "names"),
                        row.getBoolean("indisprimary"),
                        row.getBoolean("indisreplident"),
                        !row.getBoolean("indimmediate")));
    }

    private static Described attribute(ResultSet row) throws SQLException {
        int number = row.getInt("attnum");
        String name = row.getString("attname");
        int type = PostgresSession.oid(row, "atttypid");
        int modifier = row.getInt("atttypmod");
        String generated = row.getString("attgenerated");
        int collation = PostgresSession.oid(row, "attcollation");
        int version = PostgresSession.oid(row, "version");
        boolean readable = row.getBoolean("readable");
        int expression = PostgresSession.oid(row, "expression");
        return new Described(
                PostgresSession.oid(row, "attrelid"),
                type,
                meaning -> new Attribute(
                        number,
                        name,
                        type,
                        modifier,
                        generated,
                        collation,
                        version,
                        readable,
                        expression == 0 ? meaning : meaning.generatedBy(expression)));
    }

    private static <T> Map<Integer, List<T>> grouped(List<Map.Entry<Integer, T>> entries) {
        return entries.stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }
}
