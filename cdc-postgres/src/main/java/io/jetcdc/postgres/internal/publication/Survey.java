package io.jetcdc.postgres.internal.publication;

import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.position.KnownColumn;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.TableDefinition;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The captured tables and the publication, as the catalog had them at one moment.
 *
 * @param digest of that same moment. One from just before would come again after a table that was created and dropped,
 *     and vouch for a survey that has the table
 */
public record Survey(@Nullable Publication publication, List<CatalogTable> tables, TableRules rules, String digest) {

    private static final String DIGEST = """
            SELECT count(*) || ':' || sum(hashtextextended(version::text, 0)) FROM (
                SELECT xmin FROM pg_class WHERE relkind IN ('r', 'p', 'f') AND relpersistence <> 't'
                UNION ALL SELECT xmin FROM pg_index WHERE indisunique
                UNION ALL SELECT xmin FROM pg_enum
                UNION ALL SELECT a.xmin FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0
                WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'c') AND c.relpersistence <> 't'
              UNION ALL SELECT xmin FROM pg_inherits UNION ALL SELECT xmin FROM pg_namespace
                UNION ALL SELECT xmin FROM pg_publication UNION ALL SELECT xmin FROM pg_publication_rel %s
            ) entries (version)""";

    /** Returns a text that changes with the parts of the catalog that concern capture. */
    public static String digestOf(PostgresSession session) {
        String schemas = PostgresServerInfo.major(session) >= Publication.SCHEMA_PUBLICATIONS
                ? "UNION ALL SELECT xmin FROM pg_publication_namespace"
                : "";
        return session.one(DIGEST.formatted(schemas), row -> row.getString(1));
    }
    /** Takes the tables that a position knows, for the former names of their excluded columns. */
    public static Survey take(
            PostgresSettings settings,
            PostgresSession session,
            PostgresCatalog catalog,
            Map<Integer, KnownTable> known) {
        session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        try {
            String digest = digestOf(session);
            List<CatalogTable> tables = catalog.captured(session);
            Publication publication = settings.streams() ? Publication.read(session, settings) : null;
            Survey survey = new Survey(
                    publication,
                    tables,
                    new TableRules(settings, publication, PostgresServerInfo.major(session), known),
                    digest);
            session.execute("COMMIT");
            return survey;
        } catch (RuntimeException e) {
            // Others share the session, and must not find it inside a transaction.
            session.abort();
            throw e;
        }
    }

    /** Returns the publication, which must be the one with the given OID. */
    public Publication require(PostgresSettings settings, int oid) {
        if (publication == null || publication.oid() != oid) {
            throw new PositionLostException(
                    "The publication " + Quote.name(settings.publication()) + " was dropped or replaced, so the log"
                            + " has a gap.",
                    null);
        }
        return publication;
    }

    /** Returns the tables that can be captured. */
    public List<CatalogTable> ready() {
        return tables.stream().filter(table -> rules.errors(table).isEmpty()).toList();
    }

    /** Returns what a position is to remember of a published table. */
    public KnownTable toKnown(CatalogTable table, TableSchema schema, Map<Integer, String> exclusions, long since) {
        List<CatalogTable.Attribute> logged = rules.logged(table);
        List<KnownColumn> columns = table.attributes().stream()
                .map(column -> new KnownColumn(
                        column.number(),
                        column.name(),
                        column.type(),
                        column.modifier(),
                        column.version(),
                        column.isGenerated() && !logged.contains(column),
                        column.meaning().digest(),
                        column.meaning().labels(),
                        exclusions.getOrDefault(column.number(), "")))
                .toList();
        TableDefinition definition = new TableDefinition(
                table.keyAttributes().stream()
                        .map(CatalogTable.Attribute::number)
                        .toList(),
                table.keyIndex().map(CatalogTable.Index::oid).orElse(0),
                Objects.requireNonNull(Objects.requireNonNull(publication).membership(table)),
                table.root().storage().file(),
                table.placedBy(),
                table.storage(),
                columns);
        List<Integer> key = table.keyAttributes().stream().map(logged::indexOf).toList();
        return new KnownTable(table.oid(), schema, table.root().isPartitioned(), since, key, definition, 0, false);
    }
}
