package io.jetcdc.kafka;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.NullMarked;

/**
 * Manages a cluster's change logs: Jet jobs that copy tables to Kafka or to an IMap. The members and the caller need the jars of the core, of change logs, of the database and, to write there, of Kafka. Only the members need to reach the database and Kafka.
 *
 * <p>A method throws {@link CdcException}, with the remedy, if there is no change log of that name or it cannot do its
 * work.
 */
@NullMarked
public final class ChangeLogs {
    private final ChangeLogManager manager;

    private ChangeLogs(HazelcastInstance instance) {
        this.manager = new ChangeLogManager(instance);
    }

    /** Returns the change logs of the cluster that {@code instance} belongs to or is a client of. */
    public static ChangeLogs of(HazelcastInstance instance) {
        return new ChangeLogs(instance);
    }

    /**
     * Checks the database and the destination, starts the change log and waits up to a minute for it to read. If Kafka
     * holds a position under its name, it goes on from there. Adding the same definition again changes nothing.
     *
     * @return warnings for the user
     * @throws IllegalArgumentException if the definition is incomplete or contradicts itself
     */
    public List<String> add(ChangeLog changeLog) throws InterruptedException {
        return manager.add(changeLog.definition()).warnings();
    }

    /**
     * Gives a change log another definition, such as other tables, columns or a password, and waits as {@link #add}
     * does. One without a password keeps the old. If the checks refuse it, the change log goes on as it was.
     *
     * @return warnings for the user
     */
    public List<String> update(ChangeLog changeLog) throws InterruptedException {
        return manager.update(changeLog.definition().name(), changeLog.definition()::orPasswordOf)
                .warnings();
    }

    /** Returns every change log, by name. */
    public List<ChangeLogInfo> list() {
        return manager.statuses().stream().map(ChangeLogStatus::info).toList();
    }

    /** Returns one change log. */
    public ChangeLogInfo info(String name) {
        return manager.status(name).info();
    }

    /** Returns once all that was read is committed and nothing more is read. The database keeps its log meanwhile. */
    public void pause(String name) throws InterruptedException {
        manager.pause(name);
    }

    /** Goes on after a pause or a failure, and waits as {@link #add} does. */
    public void resume(String name) throws InterruptedException {
        manager.resume(name);
    }

    /**
     * Ends a change log, and drops its slot, publication or stream and its position. Its topics or its map stay.
     *
     * @return warnings for the user
     */
    public List<String> remove(String name) throws InterruptedException {
        return manager.remove(name, false);
    }

    /**
     * Ends a change log and drops nothing, so that one to Kafka can be added again, changed or in another cluster.
     *
     * @return warnings for the user
     */
    public List<String> detach(String name) throws InterruptedException {
        return manager.remove(name, true);
    }

    /** Returns the means to wait for a running change log and to refresh its tables. */
    public CdcControl control(String name) {
        return manager.control(name);
    }

    /** Returns how the IMap or the topics of a running change log differ from the database. */
    public Verification verify(String name, Duration timeout) throws InterruptedException, TimeoutException {
        return manager.verify(name, false, timeout);
    }

    /** Mends the IMap or the topics of a running change log, and returns the differences that remain. */
    public Verification repair(String name, Duration timeout) throws InterruptedException, TimeoutException {
        return manager.verify(name, true, timeout);
    }
}
