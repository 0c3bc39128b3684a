package io.jetcdc.postgres.internal.publication;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a table and the publication must be like for the log to carry every change without breaking a write. */
public final class TableRules {
    private final PostgresSettings settings;
    private final @Nullable Publication publication;
    private final int version;
    private final Map<Integer, KnownTable> known;

    /** Takes null for a publication that is still to be made. */
    TableRules(
            PostgresSettings settings,
            @Nullable Publication publication,
            int serverVersion,
            Map<Integer, KnownTable> known) {
        this.settings = settings;
        this.publication = publication;
        this.version = serverVersion;
        this.known = known;
    }

    /** Returns what keeps a table from being captured for now, and that the source cannot put right itself. */
    public List<Finding> errors(CatalogTable table) {
        List<Finding> errors = new ArrayList<>(readErrors(table));
        if (settings.streams()) {
            errors.addAll(definitionErrors(table, getsUniqueKey(table)));
            errors.addAll(publicationErrors(table));
        }
        return errors;
    }

    /** Returns what is wrong with the publication for every table. */
    public Optional<Finding> publicationFault() {
        String name = Quote.name(settings.publication());
        return publication == null || publication.allOperations()
                ? Optional.empty()
                : Optional.of(Finding.error(
                        "The publication " + name + " leaves out some operations.",
                        "ALTER PUBLICATION " + name + " SET (publish = 'insert, update, delete, truncate');"));
    }

    /** Tells whether the source is to make a unique key the table's replica identity. */
    public boolean getsUniqueKey(CatalogTable table) {
        return settings.streams() && ReplicaIdentities.canUseUniqueKey(table);
    }

    /** Returns an error if a query of the table gives rows that the source would not deliver under any name. */
    public Optional<Finding> uncapturedHeirs(CatalogTable table) {
        TableFilter filter = settings.filter();
        List<TableId> missing = table.heirs().stream()
                .filter(heir -> !filter.keeps(heir)
                        && !filter.tables().excludes(heir.toString())
                        && !filter.schemas().excludes(heir.schema()))
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.error(
                        "The tables " + missing + " inherit from " + table.id()
                                + ", so it shows their rows, but they are not captured.",
                        "add them to the include lists; their rows come under their own names. To do without those rows,"
                                + " name the tables in setTableExcludeList."));
    }

    /** Returns the columns that the log carries. */
    List<CatalogTable.Attribute> logged(CatalogTable table) {
        return table.attributes().stream()
                .filter(column -> publication != null
                        ? publication.logs(table, column)
                        : !column.isGenerated()
                                || (version >= PostgresServerInfo.GENERATED_COLUMNS
                                        && column.generated().equals("s")))
                .toList();
    }

    /** Tells whether the table may be in a publication as it is. */
    boolean isPublishable(CatalogTable table) {
        return definitionErrors(table, false).isEmpty();
    }

    private List<Finding> definitionErrors(CatalogTable table, boolean getsIdentity) {
        List<Finding> errors = new ArrayList<>();
        List<String> key = table.key();
        List<CatalogTable.Attribute> logged = logged(table);
        for (CatalogTable.Part part : table.parts()) {
            String subject = part == table.root()
                    ? "The table " + part.id()
                    : "The partition " + part.id() + " of " + table.id();
            String alter = "ALTER TABLE " + Quote.table(part.id());
            if (part.isPartitioned() && part != table.root()) {
                continue;
            }
            if (part.kind() == 'f' || !part.logged()) {
                errors.add(Finding.error(
                        subject + " is unlogged or foreign, so its changes are not in the log.",
                        alter + " SET LOGGED; or leave the table out with setTableExcludeList."));
            } else if (getsIdentity
                    && !part.logsWholeRows()
                    && part.identityColumns().isEmpty()
                    && part.index(index -> index.columns().equals(key)).isPresent()) {
                continue;
            } else if (!part.logsWholeRows()
                    && (key.isEmpty() || !part.identityColumns().containsAll(key))) {
                String identity = part.index(index -> index.columns().equals(key) && !index.primary())
                        .map(index -> "USING INDEX " + Quote.name(index.name()))
                        .orElse("DEFAULT");
                errors.add(Finding.error(
                        subject + " has no replica identity" + (key.isEmpty() ? "" : " that holds the key " + key)
                                + (part.deferrableKey() ? " (a deferrable primary key is none)" : "")
                                + ": published like that, the application's UPDATE and DELETE would fail.",
                        (key.isEmpty() ? "add a primary key, or " : alter + " REPLICA IDENTITY " + identity + "; or ")
                                + alter + " REPLICA IDENTITY FULL; or leave the table out with setTableExcludeList."));
            } else if (part.logsWholeRows()
                    && version >= PostgresServerInfo.GENERATED_COLUMNS
                    && table.attributes().stream()
                            .anyMatch(column -> column.isGenerated() && !logged.contains(column))) {
                errors.add(Finding.error(
                        subject + " has REPLICA IDENTITY FULL and a generated column that is not published: the"
                                + " application's UPDATE and DELETE would fail.",
                        "give it a primary key and " + alter + " REPLICA IDENTITY DEFAULT; or make the column STORED,"
                                + " with publish_generated_columns = stored on the publication."));
            }
        }
        if (table.keyAttributes().stream().anyMatch(column -> column.isGenerated() && !logged.contains(column))) {
            errors.add(Finding.error(
                    "The key of " + table.id() + " has a generated column, which the log does not carry.",
                    "use PostgreSQL 18 with publish_generated_columns = stored, or ALTER TABLE "
                            + Quote.table(table.id()) + " REPLICA IDENTITY USING INDEX with a unique index of plain"
                            + " columns."));
        }
        return errors;
    }

    public List<Finding> warnings(CatalogTable table) {
        List<Finding> warnings = new ArrayList<>();
        if (getsUniqueKey(table)) {
            warnings.add(Finding.warning(
                    "The table " + table.id() + " has no primary key, so the source makes its unique key " + table.key()
                            + " its replica identity.",
                    "none is needed. To choose another: ALTER TABLE " + Quote.table(table.id())
                            + " REPLICA IDENTITY USING INDEX with its name."));
        }
        if (table.root().deferrableKey() && table.key().isEmpty()) {
            warnings.add(Finding.warning(
                    "The primary key of " + table.id() + " is deferrable, so two rows can share it for a moment: the"
                            + " table is captured as one without a key.",
                    "make the key NOT DEFERRABLE."));
        } else if (!table.root().primaryKey().isEmpty()
                && !table.key().equals(table.root().primaryKey())) {
            warnings.add(Finding.warning(
                    "The key of " + table.id() + " is " + table.key() + ", its replica identity, since deletions are"
                            + " logged without the primary key.",
                    "ALTER TABLE " + Quote.table(table.id()) + " REPLICA IDENTITY DEFAULT;"));
        }
        return warnings;
    }

    private List<CatalogTable.Attribute> captured(CatalogTable table) {
        KnownTable same = known.get(table.oid());
        Map<Integer, String> exclusions =
                same == null ? Map.of() : same.definition().exclusions();
        List<String> key = table.key();
        return table.attributes().stream()
                .filter(column -> settings.filter()
                        .keeps(
                                table.id(),
                                column.name(),
                                exclusions.getOrDefault(column.number(), ""),
                                key.contains(column.name())))
                .toList();
    }

    private List<Finding> readErrors(CatalogTable table) {
        String user = Quote.name(settings.login().user());
        if (!table.attributes().stream().allMatch(CatalogTable.Attribute::readable)
                && !captured(table).stream().allMatch(CatalogTable.Attribute::readable)) {
            return List.of(Finding.error(
                    "The user " + user + " may not read " + table.id() + ", or not all its captured columns.",
                    "GRANT USAGE ON SCHEMA " + Quote.name(table.id().schema()) + " TO " + user + "; GRANT SELECT ON "
                            + Quote.table(table.id()) + " TO " + user + ";"));
        } else if (table.rowSecurity()) {
            return List.of(Finding.error(
                    "Row-level security would hide rows of " + table.id() + " from " + user + ".",
                    "ALTER ROLE " + user + " BYPASSRLS;"));
        }
        return List.of();
    }

    private List<Finding> publicationErrors(CatalogTable table) {
        String name = Quote.name(settings.publication());
        String alter = "ALTER PUBLICATION " + name;
        String add = alter + " ADD TABLE ONLY " + Quote.table(table.id()) + ";";
        if (publication == null || (publication.ours() && publication.membership(table) == null)) {
            return table.owned()
                    ? List.of()
                    : List.of(Finding.error(
                            "Only the owner of " + table.id() + " may publish it.",
                            publication != null
                                    ? "have the owner run " + add
                                    : "have the owner run CREATE PUBLICATION " + name + " FOR TABLE "
                                            + Quote.table(table.id())
                                            + " WITH (publish_via_partition_root = true); with"
                                            + " all captured tables in the list."));
        }
        String subject = "The publication " + name;
        if (!publication.allOperations()) {
            return publicationFault().stream().toList();
        } else if (publication.membership(table) == null) {
            return List.of(Finding.error(
                    subject + " does not hold " + table.id() + ".",
                    add + " or leave the table out with setTableExcludeList."));
        } else if (publication.filtered().contains(table.oid())) {
            return List.of(Finding.error(
                    subject + " has a row filter for " + table.id() + ".",
                    alter + " DROP TABLE ONLY " + Quote.table(table.id()) + "; " + add));
        } else if (publication.columnLists().containsKey(table.oid())
                && !logged(table)
                        .containsAll(captured(table).stream()
                                .filter(column -> !column.isGenerated())
                                .toList())) {
            return List.of(Finding.error(
                    subject + " has a column list for " + table.id() + " that lacks captured columns.",
                    alter + " DROP TABLE ONLY " + Quote.table(table.id()) + "; " + add
                            + " or leave those columns out with setColumnExcludeList."));
        } else if (table.root().isPartitioned() && !publication.viaRoot()) {
            return List.of(Finding.error(
                    subject + " does not publish the partitions of " + table.id() + " under that name.",
                    alter + " SET (publish_via_partition_root = true);"));
        }
        return List.of();
    }
}
