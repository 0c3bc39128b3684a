package io.jetcdc.mysql.internal;

import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what keeps the captured tables, or the parents of their foreign keys, from being read. */
final class TableChecks {
    private final MySqlServerInfo server;
    private final TableQueries tables;
    private final TableFilter filter;
    private final SqlSettings settings;
    private final String account;
    private final List<Finding> findings = new ArrayList<>();
    private final Map<TableId, TableDef> definitions = new LinkedHashMap<>();

    TableChecks(MySqlServerInfo server, SqlSettings settings, String account) {
        this.server = server;
        this.tables = new TableQueries(server);
        this.filter = server.scope().filter();
        this.settings = settings;
        this.account = account;
    }

    List<Finding> run(List<TableId> captured) {
        findings.addAll(filter.check(captured));
        captured.forEach(this::check);
        if (definitions.size() == captured.size()
                && definitions.values().stream().allMatch(TableDef::isKnown)) {
            checkColumnLists();
        }
        if (settings.source().startMode() != StartMode.SNAPSHOT_ONLY && !server.logsCascades()) {
            checkParents(captured);
        }
        return findings;
    }

    private void check(TableId id) {
        TableDef table = definition(id);
        if (table == null) {
            return;
        } else if (table.isDenied()) {
            unready(id, mayNotRead(id, "."));
        } else if (!table.isKnown()) {
            unready(id, table.refusal(id));
        } else if (table.isPartial()
                && table.columns().stream()
                                .filter(column -> column.kind() == Kind.HIDDEN)
                                .count()
                        > MySqlExclusions.hiddenAllowed(id, table, filter)) {
            findings.add(MySqlExclusions.tooManyHidden(id));
        } else if (settings.source().startMode() != StartMode.STREAM_ONLY && !mayRead(id, table.captured(id, filter))) {
            findings.add(mayNotRead(id, ".").ofUnready(id, false));
        }
    }

    /** A pattern that matches no visible column may be meant for a hidden one. */
    private void checkColumnLists() {
        List<String> names = new ArrayList<>();
        definitions.forEach((id, table) -> table.columns().forEach(column -> names.add(id + "." + column.name())));
        List<Pattern> forVisible = filter.columns().exclude().stream()
                .filter(pattern -> definitions.entrySet().stream()
                        .noneMatch(table -> MySqlExclusions.mayMatchHidden(pattern, table.getKey(), table.getValue())))
                .toList();
        findings.addAll(new TableFilter(
                        filter.schemas(),
                        filter.tables(),
                        new NameFilter(filter.columns().include(), forVisible))
                .checkColumns(names));
    }

    private void checkParents(List<TableId> captured) {
        Set<TableId> seen = new HashSet<>(captured);
        while (true) {
            Set<TableId> parents = new MySqlCatalog(Map.of(), definitions).ancestors(captured);
            parents.removeAll(seen);
            if (!seen.addAll(parents)) {
                return;
            }
            for (TableId id : parents) {
                TableDef table = definition(id);
                if (table != null && table.isDenied()) {
                    findings.add(
                            mayNotRead(id, ", whose changes cascade to a captured table and are not logged for it."));
                }
            }
        }
    }

    private @Nullable TableDef definition(TableId id) {
        try {
            return definitions.computeIfAbsent(id, absent -> tables.definition(server.session(), id));
        } catch (ServerError locked) {
            return null;
        }
    }

    private boolean mayRead(TableId id, List<ColumnDef> columns) {
        try {
            server.session()
                    .query(columns.stream()
                            .map(column -> ", " + SqlText.name(column.name()))
                            .collect(Collectors.joining("", "SELECT 1", " FROM " + SqlText.name(id) + " LIMIT 0")));
            return true;
        } catch (ServerError e) {
            return !e.isAccessDenied();
        }
    }

    private Finding mayNotRead(TableId id, String end) {
        return Finding.error(
                "The user may not read " + id + end, "GRANT SELECT ON " + SqlText.name(id) + " TO " + account + ";");
    }

    private void unready(TableId id, Finding finding) {
        findings.add(finding.ofUnready(id, settings.is(Flag.SKIP_UNREADY_TABLES)));
    }
}
