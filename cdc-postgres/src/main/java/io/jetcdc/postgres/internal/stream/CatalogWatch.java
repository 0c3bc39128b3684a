package io.jetcdc.postgres.internal.stream;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.catalog.PostgresExclusions;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.pgoutput.ChangeDecoder;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.TableDefinition;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.ReplicaIdentities;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Notices what the log does not tell: tables that come, go or change their key, altered columns and types, partitions
 * that are attached, detached or truncated, and changes of the publication. It looks at the catalog about once a second, and acts on what it saw
 * when the log has been read up to that moment, so that all earlier changes are delivered first.
 */
public final class CatalogWatch {
    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_INTERVAL = TimeUnit.SECONDS.toNanos(10);
    private static final int IDLE_TO_BUSY = 50;
    // Under DDL that never rests the last survey is used, which costs a needless refresh at worst.
    private static final int SURVEY_ATTEMPTS = 4;
    // A primary key often comes a few statements after a unique one.
    private static final long PRIMARY_KEY_GRACE = TimeUnit.SECONDS.toNanos(3);
    // A table that takes longer to enter the log counts as waiting, so that it holds up no other.
    private static final long ENTRY_GRACE = TimeUnit.SECONDS.toNanos(8);
    // A commit takes its time a moment before it is written to the log.
    private static final long COMMIT_MARGIN_MILLIS = 500;

    private final PostgresSettings settings;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final Publisher publisher;
    private final ReplicaIdentities identities;
    private final Map<Integer, Long> withoutIdentitySince = new HashMap<>();
    private final Map<Integer, Long> enteringSince = new HashMap<>();
    private Map<TableId, String> waiting = Map.of();
    private long nextLook = System.nanoTime();
    private long surveyedAt;
    private String digest = "";
    private @Nullable Survey latest;
    private @Nullable Sight pending;
    private @Nullable Survey agreedSurvey;
    private @Nullable Map<Integer, KnownTable> agreedTables;
    private long time;
    private boolean complete;
    private @Nullable Long reportedUpTo;

    public CatalogWatch(
            PostgresSettings settings,
            Sessions sessions,
            PostgresCatalog catalog,
            Publisher publisher,
            ReplicaIdentities identities) {
        this.settings = settings;
        this.sessions = sessions;
        this.catalog = catalog;
        this.publisher = publisher;
        this.identities = identities;
    }

    private record Sight(Survey survey, PostgresServerInfo.Moment moment, long lookedAt) {}

    /** Returns the server's time up to which commits have been read, or 0. */
    public long time() {
        return time;
    }

    /** Returns the last survey if it still holds, since one of many tables would hold up the log for long. */
    public @Nullable Survey unchangedSurvey() {
        return waiting.isEmpty() && Survey.digestOf(sessions.shared()).equals(digest) ? latest : null;
    }

    Map<TableId, String> waiting() {
        return waiting;
    }

    /** Tells whether all that the catalog held at a {@link System#nanoTime} is reported, and if not, looks again soon. */
    public boolean hasReported(long nanoTime) {
        if (reportedUpTo != null && reportedUpTo - nanoTime >= 0) {
            return true;
        }
        if (pending == null) {
            nextLook = System.nanoTime();
        }
        return false;
    }

    /** Does what is due. Called between transactions. */
    public void run(ChangeDecoder decoder, LogListener<WalPosition> listener, long now) {
        if (now - nextLook >= 0) {
            look(now, decoder.position().tables());
        }
        Sight sight = pending;
        if (sight != null && decoder.position().lsn() >= sight.moment().lsn()) {
            pending = null;
            time = Math.max(time, sight.moment().time() - COMMIT_MARGIN_MILLIS);
            if (sight.survey() != agreedSurvey || decoder.position().tables() != agreedTables) {
                act(sight.survey(), decoder, listener);
            }
            if (complete) {
                reportedUpTo = sight.lookedAt();
            }
        }
    }

    private void look(long start, Map<Integer, KnownTable> known) {
        PostgresSession session = sessions.shared();
        PostgresServerInfo.Moment moment = PostgresServerInfo.now(session);
        String current = Survey.digestOf(session);
        long interval = Math.min(LONGEST_INTERVAL, Math.max(INTERVAL, (System.nanoTime() - start) * IDLE_TO_BUSY));
        Survey survey = latest;
        // A role's rights change without a trace in the digest.
        if (survey == null
                || !current.equals(digest)
                || (!waiting.isEmpty() && start - surveyedAt > LONGEST_INTERVAL)) {
            surveyedAt = start;
            survey = Survey.take(settings, session, catalog, known);
            boolean identified = identify(survey, known, start);
            if (!identified) {
                survey = Survey.take(settings, session, catalog, known);
            }
            Publication publication = survey.publication();
            boolean aligned = publication == null || publisher.align(publication, survey.tables(), survey.rules());
            digest = aligned && identified ? survey.digest() : "";
            moment = PostgresServerInfo.now(session);
            // A survey that is out of date at its moment lacks partitions that the log shows, as if they were dropped.
            for (int attempt = 0;
                    attempt < SURVEY_ATTEMPTS && !Survey.digestOf(session).equals(survey.digest());
                    attempt++) {
                digest = "";
                survey = Survey.take(settings, session, catalog, known);
                moment = PostgresServerInfo.now(session);
            }
            latest = survey;
        }
        if (pending == null) {
            PostgresServerInfo.flushLog(session, moment.lsn());
            pending = new Sight(survey, moment, start);
        }
        nextLook = System.nanoTime() + interval;
    }

    /** Sets the replica identities that tables lack, and tells whether there was nothing to do. */
    private boolean identify(Survey survey, Map<Integer, KnownTable> known, long now) {
        Set<Integer> lacking = new HashSet<>();
        boolean work = false;
        for (CatalogTable table : survey.tables()) {
            KnownTable before = known.get(table.oid());
            Map<Integer, TableDefinition.Storage> partitions =
                    before == null ? Map.of() : before.definition().partitions();
            work |= identities.preferPrimaryKey(table)
                    || identities.handDown(
                            table,
                            part -> part.storage().attachedBy()
                                    != partitions
                                            .getOrDefault(part.oid(), new TableDefinition.Storage(0, 0))
                                            .attachedBy());
            if (survey.rules().getsUniqueKey(table)
                    && survey.rules().errors(table).isEmpty()) {
                lacking.add(table.oid());
                if (now - withoutIdentitySince.computeIfAbsent(table.oid(), oid -> now) > PRIMARY_KEY_GRACE) {
                    identities.useUniqueKey(table);
                }
            }
        }
        withoutIdentitySince.keySet().retainAll(lacking);
        return !work && lacking.isEmpty();
    }

    private void act(Survey survey, ChangeDecoder decoder, LogListener<WalPosition> listener) {
        WalPosition start = decoder.position();
        Publication publication = survey.require(settings, start.publication());
        TableChanges changes = new TableChanges(start, survey);
        Map<TableId, String> unready = new HashMap<>();
        List<CatalogTable> followed = new ArrayList<>();
        List<CatalogTable> entering = new ArrayList<>();
        for (CatalogTable table : survey.tables()) {
            survey.rules().uncapturedHeirs(table).ifPresent(error -> {
                throw new CdcException(error.toString());
            });
            List<Finding> errors = survey.rules().errors(table);
            if (!errors.isEmpty()) {
                changes.suspend(table);
                unready.put(table.id(), errors.stream().map(Finding::toString).collect(Collectors.joining(" ")));
            } else if (changes.isInterrupted(table, publication)
                    || survey.rules().getsUniqueKey(table)) {
                entering.add(table);
            } else {
                followed.add(table);
            }
        }
        followed.addAll(publisher.settled(
                publication,
                entering.stream()
                        .filter(table -> !survey.rules().getsUniqueKey(table))
                        .toList()));
        PostgresSession session = sessions.shared();
        Set<Integer> done = new HashSet<>();
        for (CatalogTable table : followed) {
            Map<Integer, String> exclusions = PostgresExclusions.of(settings.filter(), table, start.tables());
            changes.follow(
                    table,
                    catalog.layout(session, table, exclusions).schema,
                    exclusions,
                    part -> PostgresCatalog.isEmpty(session, part));
            done.add(table.oid());
        }
        entering.removeIf(table -> done.contains(table.oid()));
        entering.forEach(changes::suspend);
        complete = giveTime(entering, unready);
        waiting = unready;
        changes.apply(decoder, listener, time);
        agreedSurvey = entering.isEmpty() ? survey : null;
        agreedTables = decoder.position().tables();
    }

    /** Counts the tables that have been entering the log for long as unready, and tells whether that is all of them. */
    private boolean giveTime(List<CatalogTable> entering, Map<TableId, String> unready) {
        long now = System.nanoTime();
        enteringSince
                .keySet()
                .retainAll(entering.stream().map(CatalogTable::oid).collect(Collectors.toSet()));
        boolean all = true;
        for (CatalogTable table : entering) {
            if (now - enteringSince.computeIfAbsent(table.oid(), oid -> now) > ENTRY_GRACE) {
                unready.put(
                        table.id(),
                        "An open transaction locks " + table.id() + ", or wrote to it before it was"
                                + " published. Remedy: find it in pg_stat_activity or pg_prepared_xacts, and let it end.");
            } else {
                all = false;
            }
        }
        return all;
    }
}
