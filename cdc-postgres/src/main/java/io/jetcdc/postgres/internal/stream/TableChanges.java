package io.jetcdc.postgres.internal.stream;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.pgoutput.ChangeDecoder;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Survey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The differences between the tables that a position knows and those in the catalog, and what each calls for. */
final class TableChanges {
    private final WalPosition start;
    private final Survey survey;
    private final Map<Integer, KnownTable> tables;
    private final List<Consumer<LogListener<WalPosition>>> reports = new ArrayList<>();

    /** Starts by forgetting the known tables that are gone or renamed. */
    TableChanges(WalPosition start, Survey survey) {
        this.start = start;
        this.survey = survey;
        tables = new HashMap<>(start.tables());
        Map<Integer, TableId> names =
                survey.tables().stream().collect(Collectors.toMap(CatalogTable::oid, CatalogTable::id));
        for (KnownTable table : start.tables().values()) {
            if (!table.id().equals(names.get(table.oid()))) {
                tables.remove(table.oid());
                reports.add(listener -> listener.schemaChange(table.schema(), null, null));
                reports.add(listener -> listener.needsRefresh(table.id(), RefreshCause.LOG_GAP));
            }
        }
    }

    /** Tells whether the log may lack changes of a table, so that it is followed only once its open writers have ended. */
    boolean isInterrupted(CatalogTable table, Publication publication) {
        KnownTable known = tables.get(table.oid());
        return known == null
                || known.broken()
                || !known.definition().membership().equals(publication.membership(table));
    }

    /** Drops a table's rows from here on. */
    void suspend(CatalogTable table) {
        tables.computeIfPresent(table.oid(), (oid, known) -> known.asBroken());
        if (!tables.containsKey(table.oid())) {
            // Its predecessor stays known, for the excluded columns that the table must have once it is read.
            start.tables().values().stream()
                    .filter(known -> known.id().equals(table.id())
                            && !known.definition().exclusions().isEmpty())
                    .forEach(known -> tables.putIfAbsent(known.oid(), known.asBroken()));
        }
    }

    /** Takes in a published table as the catalog has it now. */
    void follow(
            CatalogTable table,
            TableSchema schema,
            Map<Integer, String> exclusions,
            Predicate<CatalogTable.Part> isEmpty) {
        KnownTable before = tables.get(table.oid());
        KnownTable now = survey.toKnown(table, schema, exclusions, before == null ? start.lsn() : before.since());
        tables.put(table.oid(), now);
        if (before == null || !before.schema().equals(schema)) {
            reports.add(listener -> listener.schemaChange(before == null ? null : before.schema(), schema, null));
        }
        RefreshCause cause = before == null
                        || before.broken()
                        || !before.definition()
                                .keyNumbers()
                                .equals(now.definition().keyNumbers())
                ? RefreshCause.LOG_GAP
                : new Alterations(before, now, table)
                        .cause(Objects.requireNonNull(survey.publication()).lists(table), isEmpty);
        if (cause != null) {
            reports.add(listener -> listener.needsRefresh(table.id(), cause));
        }
    }

    /** Has the decoder follow the tables, and reports the differences as one transaction. */
    void apply(ChangeDecoder decoder, LogListener<WalPosition> listener, long time) {
        if (!tables.equals(start.tables())) {
            decoder.follow(tables);
            listener.begin(new Transaction<>(XidSnapshot.UNLOGGED + start, time, null, start));
            reports.forEach(report -> report.accept(listener));
            listener.commit(decoder.position());
        }
    }
}
