package io.jetcdc;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.internal.runtime.store.CommandSender;
import io.jetcdc.internal.runtime.store.KeptPositions;
import io.jetcdc.internal.runtime.store.StatusStore;
import io.jetcdc.internal.spi.ControlCommand;
import io.jetcdc.internal.spi.NameFilter;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeoutException;

/**
 * Waits for a running job and refreshes its tables, from a member or a client. It works on jobs whose CDC sources are
 * MySQL, MariaDB or PostgreSQL on {@link Engine#DIRECT}.
 *
 * <p>Each call returns after a Jet snapshot has confirmed that the sinks hold the records, and has one taken ahead of the job's
 * interval for that. A call outlasts restarts of the job and the loss of other members, and throws {@link CdcException}
 * if the job ends.
 */
public final class CdcControl {
    private final HazelcastInstance instance;
    private final Job job;
    private final CommandSender sender;

    private CdcControl(HazelcastInstance instance, Job job) {
        this.instance = instance;
        this.job = job;
        this.sender = new CommandSender(instance, job);
    }

    /** Returns the control of a job in the cluster that {@code instance} belongs to or is a client of. */
    public static CdcControl of(HazelcastInstance instance, Job job) {
        return new CdcControl(instance, job);
    }

    /**
     * Removes the position that the cluster keeps under a source's name, so that {@link StartMode#RESUME_OR_SNAPSHOT}
     * starts with a snapshot. Tells whether there was one.
     *
     * @throws CdcException if a live job has that source
     */
    public static boolean forgetPosition(HazelcastInstance instance, String sourceName) {
        return new KeptPositions(instance, sourceName).forget();
    }

    /** Returns what the job's source is doing, at once; of several sources, the one with the greatest lag. */
    public CdcStatus status() {
        return statuses().stream()
                .max(Comparator.comparing(CdcStatus::lag))
                .orElseGet(() -> StatusStore.starting(
                        "",
                        Duration.ofMillis(
                                Math.max(0, instance.getCluster().getClusterTime() - job.getSubmissionTime()))));
    }

    /** Returns what each of the job's sources is doing; nothing before the job has first started. */
    public List<CdcStatus> statuses() {
        return StatusStore.read(instance, job);
    }

    /**
     * Returns when every row of the first snapshot has reached the job's sinks.
     *
     * @throws CdcException if the job has no processing guarantee
     */
    public void awaitSnapshot(Duration timeout) throws InterruptedException, TimeoutException {
        requireGuarantee();
        sender.send(ControlCommand.AWAIT_SNAPSHOT, "", timeout);
    }

    /**
     * Returns when everything that was committed before this call has reached the job's sinks. That includes what DDL
     * did to the rows, so it does not return while a table that was delivered before cannot be captured.
     *
     * @throws CdcException if the job has no processing guarantee
     */
    public void awaitCaughtUp(Duration timeout) throws InterruptedException, TimeoutException {
        requireGuarantee();
        sender.send(ControlCommand.AWAIT_CAUGHT_UP, "", timeout);
    }

    /**
     * Has tables read again as {@link Operation#SYNC} records, each table between its markers, and
     * returns when that is done. No change is skipped meanwhile. The refresh goes on if this call times out.
     *
     * @param tablePattern a regular expression for {@code schema.table}, as in an include list
     * @throws IllegalArgumentException if it matches no captured table
     */
    public void refresh(String tablePattern, Duration timeout) throws InterruptedException, TimeoutException {
        NameFilter.compile("The table pattern", tablePattern);
        if (sender.send(ControlCommand.REFRESH, tablePattern, timeout).stream()
                .allMatch(ControlCommand.NO_MATCH::equals)) {
            throw new IllegalArgumentException("The pattern '" + tablePattern + "' matches no table that the job"
                    + " captures. It must match the whole of schema.table, or database.table on MySQL");
        }
    }

    private void requireGuarantee() {
        if (job.getConfig().getProcessingGuarantee() == ProcessingGuarantee.NONE) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Only a Jet snapshot shows that records have reached the sinks, and job " + job.getIdString()
                            + " takes none.",
                    "submit it with" + " JobConfig.setProcessingGuarantee(EXACTLY_ONCE).");
        }
    }
}
