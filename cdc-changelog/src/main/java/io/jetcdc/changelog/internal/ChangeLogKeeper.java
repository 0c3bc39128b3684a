package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.ChangeLogStore.Turn;
import io.jetcdc.changelog.internal.StoredChangeLog.Goal;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Runs on each member that has a {@link StateFolder}. It keeps the folder and the cluster alike, the later revision
 * winning, and gives a job to each change log that should run and has none.
 */
public final class ChangeLogKeeper implements AutoCloseable {
    private static final long ROUND_SECONDS = 2;
    private static final long RETRY_SECONDS = 5;

    private final HazelcastInstance member;
    private final StateFolder folder;
    private final ChangeLogStore store;
    private final ILogger logger;
    private final ScheduledExecutorService rounds = Executors.newSingleThreadScheduledExecutor(ChangeLogKeeper::thread);

    /** A database that does not answer must not hold up the other change logs. */
    private final ExecutorService workers = Executors.newCachedThreadPool(ChangeLogKeeper::thread);

    private final Set<String> inWork = ConcurrentHashMap.newKeySet();
    private final Map<String, String> lastFailures = new ConcurrentHashMap<>();

    private interface Step {
        void run() throws InterruptedException;
    }

    private ChangeLogKeeper(HazelcastInstance member, StateFolder folder) {
        this.member = member;
        this.folder = folder;
        this.store = new ChangeLogStore(member);
        this.logger = member.getLoggingService().getLogger(ChangeLogKeeper.class);
    }

    /** Returns once the cluster lists the folder's change logs. Their jobs start in the background. */
    public static ChangeLogKeeper start(HazelcastInstance member, StateFolder folder) throws InterruptedException {
        ChangeLogKeeper keeper = new ChangeLogKeeper(member, folder);
        folder.attachTo(member);
        KeySharing.share(member);
        for (Map.Entry<String, StoredChangeLog> entry : folder.entries().entrySet()) {
            if (keeper.store.get(entry.getKey()) == null) {
                keeper.attempt(entry.getKey(), () -> keeper.restore(entry.getKey(), entry.getValue()));
            }
        }
        var unused = keeper.rounds.scheduleWithFixedDelay(
                () -> keeper.attempt("", keeper::round), 0, ROUND_SECONDS, TimeUnit.SECONDS);
        return keeper;
    }

    @Override
    public void close() {
        rounds.shutdownNow();
        workers.shutdownNow();
    }

    private void round() {
        Map<String, StoredChangeLog> onDisk = folder.entries();
        Map<String, StoredChangeLog> inCluster = store.all();
        onDisk.forEach((name, entry) -> {
            if (entry.isLaterThan(inCluster.get(name))) {
                inBackground(name, () -> restore(name, entry));
            }
        });
        inCluster.forEach((name, entry) -> {
            if (entry.revision() == 0) {
                inBackground(name, () -> upgrade(name));
            } else if (needsJob(name, entry) && !store.isBusy(name)) {
                inBackground(name, () -> revive(name));
            }
        });
        inCluster.forEach((name, entry) -> {
            if (entry.revision() > 0) {
                folder.write(name, entry);
            }
        });
        if (!inCluster.isEmpty()) {
            folder.writeKeys();
        }
    }

    private boolean needsJob(String name, StoredChangeLog entry) {
        ChangeLogJob job = new ChangeLogJob(member, name);
        // A job that someone has cancelled stays so.
        return entry.goal() == Goal.RUNNING && (store.pendingStart(name) == null ? job.find() == null : job.hasEnded());
    }

    /** Puts an entry of the folder into the cluster, and ends what a member with an older one has started. */
    private void restore(String name, StoredChangeLog entry) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            StoredChangeLog stale = store.get(name);
            if (!entry.isLaterThan(stale)) {
                return;
            }
            if (entry.goal() == Goal.RUNNING) {
                store.startIsPending(name, "");
            }
            boolean hasRun = new ChangeLogJob(member, name).find() != null;
            new ChangeLogJob(member, name).cancel();
            store.put(name, entry);
            if (stale != null && stale.exists() && hasRun) {
                undo(stale.definition(), entry);
            }
        }
    }

    private void undo(ChangeLogDefinition stale, StoredChangeLog entry) throws InterruptedException {
        if (entry.goal() == Goal.REMOVED) {
            for (String warning : ChangeLogProvisioner.run(member, stale, ChangeLogProvisioner::remove)) {
                logger.warning(warning);
            }
        } else if (entry.exists()) {
            ChangeLogDefinition next = entry.definition();
            new DefinitionChange(stale, next, DefinitionSecrets.differences(member, stale, next)).prepareMap(member);
        }
    }

    /** An entry of format 1 holds its passwords as they were given. */
    private void upgrade(String name) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            StoredChangeLog entry = store.require(name);
            store.save(name, entry.goal(), DefinitionSecrets.seal(member, entry.definition()));
        }
    }

    private void revive(String name) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            StoredChangeLog entry = store.get(name);
            if (entry != null && needsJob(name, entry)) {
                new ChangeLogStarter(member, store, entry.definition()).restart();
                logger.info("The change log '" + name + "' runs again");
            }
        }
    }

    private void inBackground(String name, Step step) {
        if (inWork.add(name)) {
            workers.execute(() -> {
                long pause = attempt(name, step) ? 0 : RETRY_SECONDS;
                if (!rounds.isShutdown()) {
                    var unused = rounds.schedule(() -> inWork.remove(name), pause, TimeUnit.SECONDS);
                }
            });
        }
    }

    /** Tells whether a step succeeded. A failure is logged once, however often it recurs. */
    private boolean attempt(String name, Step step) {
        try {
            step.run();
            lastFailures.remove(name);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            String failure = e instanceof CdcException ? String.valueOf(e.getMessage()) : e.toString();
            if (!failure.equals(lastFailures.put(name, failure))
                    && member.getLifecycleService().isRunning()) {
                String subject = name.isEmpty() ? "The change logs cannot be kept" : "'" + name + "' cannot run again";
                logger.warning(subject + " for now, which is tried every few seconds: " + failure);
            }
        }
        return false;
    }

    private static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "jet-cdc-keeper");
        thread.setDaemon(true);
        return thread;
    }
}
