package io.jetcdc.postgres.internal.publication;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps our publication to the captured tables, and tells when a table's changes are sure to be in the log. */
public final class Publisher {
    private static final int TABLES_AT_ONCE = 200;

    private static final String WRITERS = """
            WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE granted)
            SELECT w.relation, x.transactionid::text AS xid FROM locks w JOIN locks x USING (virtualtransaction)
            WHERE w.mode = 'RowExclusiveLock' AND w.locktype = 'relation' AND x.locktype = 'transactionid'
              AND w.database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    private static final int ANY_TABLE = 0;

    /** A standby knows which transactions are open, but not what they write. */
    private static final String WRITERS_OF_THE_PRIMARY = """
        SELECT 0 AS relation, xid::text
        FROM pg_current_snapshot() s,
             generate_series(pg_snapshot_xmin(s)::text::bigint, pg_snapshot_xmax(s)::text::bigint - 1) xid
        WHERE pg_xact_status(xid::text::xid8) = 'in progress'""";

    private final PostgresSettings settings;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final Map<Integer, Entry> entries = new HashMap<>();

    public Publisher(PostgresSettings settings, Sessions sessions, PostgresCatalog catalog) {
        this.settings = settings;
        this.sessions = sessions;
        this.catalog = catalog;
    }

    /** The transactions that were writing to a table when it was first seen under a membership, and still run. */
    private record Entry(String membership, Set<String> writers) {}

    /** A transaction that writes to a table. */
    public record Writer(int table, String xid) {}

    /** Returns the error for a missing publication that the source is told not to create. */
    public static Finding mustBeSupplied(PostgresSettings settings) {
        return Finding.error(
                "The publication " + Quote.name(settings.publication()) + " does not exist.",
                "create it, or remove the property publication.autocreate.mode.");
    }

    public void create(boolean withSlot) {
        if (!settings.createsPublication()) {
            throw new CdcException(mustBeSupplied(settings).toString());
        }
        PostgresSession session = sessions.shared();
        String name = Quote.name(settings.publication());
        session.execute("CREATE PUBLICATION " + name + " WITH (publish_via_partition_root = true"
                + (PostgresServerInfo.major(session) >= PostgresServerInfo.GENERATED_COLUMNS
                        ? ", publish_generated_columns = stored"
                        : "")
                + "); " + comment(withSlot));
    }

    public void markSlotAsOurs() {
        sessions.shared().execute(comment(true));
    }

    public void drop() {
        sessions.shared().execute("DROP PUBLICATION IF EXISTS " + Quote.name(settings.publication()));
    }

    /**
     * Makes our own publication hold the tables that may be published and no others, as far as locks allow.
     *
     * @return whether there was nothing to do
     */
    public boolean align(Publication publication, List<CatalogTable> tables, TableRules rules) {
        if (!publication.ours()) {
            return true;
        }
        Set<Integer> unwanted = new HashSet<>(publication.tables().keySet());
        List<CatalogTable> missing = new ArrayList<>();
        for (CatalogTable table : tables) {
            if (rules.isPublishable(table)
                    && !unwanted.remove(table.oid())
                    && rules.errors(table).isEmpty()) {
                missing.add(table);
            }
        }
        alter("DROP", catalog.describe(sessions.shared(), unwanted));
        alter("ADD", missing);
        return unwanted.isEmpty() && missing.isEmpty();
    }

    /**
     * Takes the tables out of our own publication whose updates the server would now reject.
     *
     * @return whether there was nothing to do
     */
    public boolean withdrawUnfit(Survey survey) {
        Publication publication = survey.publication();
        List<CatalogTable> unfit = survey.tables().stream()
                .filter(table -> publication != null
                        && publication.ours()
                        && publication.tables().containsKey(table.oid())
                        && !survey.rules().isPublishable(table))
                .toList();
        alter("DROP", unfit);
        return unfit.isEmpty();
    }

    /**
     * Returns those of the published tables that can be read without a gap. Publishing does not wait for open
     * transactions, and what they wrote before is neither in the log nor, until they commit, in a view.
     */
    public List<CatalogTable> settled(Publication publication, List<CatalogTable> tables) {
        if (tables.isEmpty()) {
            return tables;
        }
        Map<Integer, Set<String>> writing = writers().stream()
                .collect(Collectors.groupingBy(Writer::table, Collectors.mapping(Writer::xid, Collectors.toSet())));
        List<CatalogTable> settled = new ArrayList<>();
        for (CatalogTable table : tables) {
            String membership = publication.membership(table);
            if (membership == null) {
                continue;
            }
            Set<String> now = new HashSet<>();
            now.addAll(writing.getOrDefault(ANY_TABLE, Set.of()));
            table.parts().forEach(part -> now.addAll(writing.getOrDefault(part.oid(), Set.of())));
            Entry entry = entries.get(table.oid());
            if (entry != null && entry.membership().equals(membership)) {
                now.retainAll(entry.writers());
            }
            entries.put(table.oid(), new Entry(membership, now));
            if (now.isEmpty()) {
                settled.add(table);
            }
        }
        return settled;
    }

    /** Makes {@link #settled} wait also for the transactions that have begun to write since it last looked. */
    public void unsettle() {
        entries.clear();
    }

    /** Waits for the end of every transaction that is writing to any table now. */
    public void awaitWriters() {
        Set<Writer> open = new HashSet<>(writers());
        while (!open.isEmpty()) {
            sessions.pause();
            open.retainAll(new HashSet<>(writers()));
        }
    }

    private List<Writer> writers() {
        return sessions.shared()
                .query(
                        PostgresServerInfo.isStandby(sessions.shared()) ? WRITERS_OF_THE_PRIMARY : WRITERS,
                        row -> new Writer(PostgresSession.oid(row, "relation"), row.getString("xid")));
    }

    private void alter(String verb, List<CatalogTable> tables) {
        for (int from = 0; from < tables.size(); from += TABLES_AT_ONCE) {
            String names = tables.subList(from, Math.min(tables.size(), from + TABLES_AT_ONCE)).stream()
                    .map(table -> (table.root().isPartitioned() ? "" : "ONLY ") + Quote.table(table.id()))
                    .collect(Collectors.joining(", "));
            PostgresSession session = sessions.shared();
            String sql = "ALTER PUBLICATION " + Quote.name(settings.publication()) + " " + verb + " TABLE " + names;
            try {
                session.execute(
                        verb.equals("ADD") && forgetsOpenTransactions(session)
                                ? "SET LOCAL lock_timeout = 200; LOCK TABLE " + names + " IN SHARE MODE; " + sql
                                : sql);
            } catch (SqlFailure e) {
                // The next look at the catalog tries again.
                if (!e.isLockWait() && !e.isMissingTable() && !e.is(SqlFailure.UNDEFINED_OBJECT, "42710")) {
                    throw e;
                }
            }
        }
    }

    /** Before May 2025 a transaction that was open across ADD TABLE could hide later changes of the table too. */
    private static boolean forgetsOpenTransactions(PostgresSession session) {
        return PostgresServerInfo.minor(session)
                < switch (PostgresServerInfo.major(session)) {
                    case 14 -> 18;
                    case 15 -> 13;
                    case 16 -> 9;
                    case 17 -> 5;
                    default -> 0;
                };
    }

    private String comment(boolean withSlot) {
        return "COMMENT ON PUBLICATION " + Quote.name(settings.publication()) + " IS "
                + Quote.literal(Publication.mark(settings, withSlot));
    }
}
