package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.core.JobSuspensionCause;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcStatus;
import io.jetcdc.CdcStatus.TableState;
import io.jetcdc.changelog.internal.StoredChangeLog.Goal;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.RowCountStore;
import io.jetcdc.internal.runtime.store.StatusStore;
import io.jetcdc.internal.runtime.store.TableRows;
import io.jetcdc.kafka.ChangeLogInfo.State;
import io.jetcdc.kafka.internal.sink.SinkProcessor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a change log's status from its entry, its job and what its source says. */
final class StatusReader {
    private static final String REMEDY = " Remedy: ";

    private final HazelcastInstance instance;
    private final ChangeLogStore store;
    private final Goal goal;
    private final ChangeLogDefinition definition;
    private final ChangeLogSource source;
    private @Nullable CdcStatus reading;
    private List<ChangeLogStatus.Table> tables = List.of();

    private StatusReader(HazelcastInstance instance, ChangeLogStore store, StoredChangeLog entry) {
        this.instance = instance;
        this.store = store;
        this.goal = entry.goal();
        this.definition = entry.definition();
        this.source = new ChangeLogSource(definition);
    }

    static ChangeLogStatus read(HazelcastInstance instance, ChangeLogStore store, StoredChangeLog entry) {
        return new StatusReader(instance, store, entry).read();
    }

    private ChangeLogStatus read() {
        // Read first: it is taken back only when the new job is there.
        ChangeLogStore.PendingStart pending = store.pendingStart(definition.name());
        Job job = new ChangeLogJob(instance, definition.name()).find();
        JobStatus status = job == null ? JobStatus.FAILED : job.getStatus();
        if (job == null || status.isTerminal()) {
            return withoutJob(pending);
        }
        try {
            readSource(job);
        } catch (CdcException hasJustEnded) {
            return withoutJob(store.pendingStart(definition.name()));
        }
        if (status == JobStatus.SUSPENDED) {
            return suspended(job);
        }
        CdcStatus.Phase phase =
                status == JobStatus.RUNNING && reading != null ? reading.phase() : CdcStatus.Phase.STARTING;
        return status(phase == CdcStatus.Phase.STARTING ? State.STARTING : State.RUNNING, waitsFor(job, phase));
    }

    private ChangeLogStatus withoutJob(ChangeLogStore.@Nullable PendingStart pending) {
        if (goal == Goal.PAUSED) {
            return status(State.PAUSED, null);
        } else if (pending == null) {
            return status(State.STOPPED, "Its job was cancelled or has ended." + REMEDY + "resume it, or remove it.");
        }
        reading = StatusStore.starting(source.name(), Duration.ofMillis(Math.max(0, store.now() - pending.since())));
        return pending.failure().isEmpty() ? status(State.STARTING, null) : status(State.FAILED, pending.failure());
    }

    private void readSource(Job job) {
        CdcStatus said = CdcControl.of(instance, job).status();
        RowCountStore.Totals rows = new RowCountStore(new JobStore(instance, job.getId()), source.name()).read();
        // The status is the first processor's, which hears nothing while it waits for the snapshot's other readers.
        Duration counted = rows.sinceCounted();
        boolean othersHear =
                said.phase() == CdcStatus.Phase.SNAPSHOT && counted != null && counted.compareTo(said.sinceHeard()) < 0;
        reading = new CdcStatus(
                said.source(),
                said.phase(),
                othersHear && counted != null ? counted : said.sinceHeard(),
                said.lag(),
                said.lagBytes(),
                said.committedPosition(),
                said.tables());
        Map<String, TableState> states = new TreeMap<>(said.tables());
        if (states.isEmpty()) {
            TableState state = said.phase() == CdcStatus.Phase.SNAPSHOT ? TableState.SNAPSHOT : TableState.STREAMING;
            rows.tables().keySet().forEach(table -> states.put(table, state));
        }
        tables = states.entrySet().stream()
                .map(table -> new ChangeLogStatus.Table(
                        table.getKey(), table.getValue(), rows.tables().getOrDefault(table.getKey(), TableRows.NONE)))
                .toList();
    }

    private ChangeLogStatus suspended(Job job) {
        JobSuspensionCause cause;
        try {
            cause = job.getSuspensionCause();
        } catch (IllegalStateException resumedMeanwhile) {
            return status(State.STARTING, null);
        }
        // Pausing one that has failed says that the failure is known, and silences the alarm.
        if (!cause.dueToError()) {
            return status(State.PAUSED, null);
        }
        CdcException failure = new JobStore(instance, job.getId()).failure();
        return status(
                goal == Goal.PAUSED ? State.PAUSED : State.FAILED,
                failure != null ? String.valueOf(failure.getMessage()) : reasonIn(cause.errorCause()));
    }

    /** Of a failure that is not ours, Jet keeps only the stack trace. */
    private static String reasonIn(String trace) {
        int cause = trace.indexOf("\nCaused by: ");
        return trace.substring(cause < 0 ? 0 : cause + "\nCaused by: ".length()).split("\\R\\t(at |\\.\\.\\. )", 2)[0];
    }

    private @Nullable String waitsFor(Job job, CdcStatus.Phase phase) {
        List<String> waiting = tables.stream()
                .filter(table -> table.state() == TableState.WAITING)
                .map(ChangeLogStatus.Table::name)
                .toList();
        if (definition.has(Setting.SERVERS)
                && job.getMetrics().get(SinkProcessor.WAITING).stream().anyMatch(metric -> metric.value() > 0)) {
            return "Waiting for an answer from Kafka or the schema registry";
        } else if (phase == CdcStatus.Phase.RECONNECTING) {
            return "The connection to the database is lost, and is being tried again." + REMEDY
                    + "bring the database or the network back. The members' log has each attempt's error.";
        } else if (!waiting.isEmpty()) {
            return "These tables cannot be captured for now: " + String.join(", ", waiting) + "." + REMEDY
                    + "run 'jet-cdc check' on them, or see the members' log.";
        }
        return null;
    }

    private ChangeLogStatus status(State state, @Nullable String explanation) {
        String[] parts =
                explanation == null ? new String[0] : source.reword(explanation).split(REMEDY, -1);
        // A list of findings has a remedy in each of its lines.
        boolean single = parts.length == 2 && !parts[0].contains("\n");
        return new ChangeLogStatus(
                definition.name(),
                definition.url().toString(),
                definition.patterns(Setting.TABLES),
                Destination.of(source).describe(),
                state,
                reading,
                tables,
                explanation == null ? null : single ? parts[0] : String.join(REMEDY, parts),
                single ? parts[1] : "");
    }
}
