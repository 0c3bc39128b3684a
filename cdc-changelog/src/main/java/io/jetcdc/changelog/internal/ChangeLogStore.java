package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.StoredChangeLog.Goal;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The cluster's change logs, in an IMap and on the disk of each member that has a {@link StateFolder}. */
final class ChangeLogStore {
    private final HazelcastInstance instance;
    private final IMap<String, String> entries;
    private final IMap<String, String> pendingStarts;

    /** The right to change one change log. */
    interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    /** A change log that is to get a new job, since when, and why the last attempt failed, if one did. */
    record PendingStart(long since, String failure) {}

    ChangeLogStore(HazelcastInstance instance) {
        this.instance = instance;
        this.entries = instance.getMap("__jet.cdc.changelogs");
        this.pendingStarts = instance.getMap("__jet.cdc.changelog-starts");
    }

    /** Returns every entry, also those of removed change logs. */
    SortedMap<String, StoredChangeLog> all() {
        SortedMap<String, StoredChangeLog> all = new TreeMap<>();
        entries.entrySet().forEach(entry -> all.put(entry.getKey(), StoredChangeLog.parse(entry.getValue())));
        return all;
    }

    SortedMap<String, StoredChangeLog> existing() {
        SortedMap<String, StoredChangeLog> all = all();
        all.values().removeIf(entry -> !entry.exists());
        return all;
    }

    @Nullable
    StoredChangeLog get(String name) {
        String text = entries.get(name);
        return text == null ? null : StoredChangeLog.parse(text);
    }

    StoredChangeLog require(String name) {
        StoredChangeLog entry = get(name);
        if (entry == null || !entry.exists()) {
            throw new UnknownChangeLogException(name, existing().keySet());
        }
        return entry;
    }

    /** Stores the next revision. The definition has its secrets sealed, and is null for one that is removed. */
    void save(String name, Goal goal, @Nullable ChangeLogDefinition definition) throws InterruptedException {
        StoredChangeLog old = get(name);
        long revision = Math.max(now(), old == null ? 0 : old.revision() + 1);
        put(name, new StoredChangeLog(revision, goal, definition == null ? "" : DefinitionFile.write(definition)));
    }

    /** Returns once the entry is on the members' disks. */
    void put(String name, StoredChangeLog entry) throws InterruptedException {
        String text = entry.text();
        entries.set(name, text);
        MemberTask.runOnAll(
                instance,
                member -> StateFolder.of(member).ifPresent(folder -> folder.write(name, StoredChangeLog.parse(text))));
    }

    @Nullable
    PendingStart pendingStart(String name) {
        String text = pendingStarts.get(name);
        if (text == null) {
            return null;
        }
        String[] parts = text.split(" ", 2);
        return new PendingStart(Long.parseLong(parts[0]), parts[1]);
    }

    void startIsPending(String name, String failure) {
        PendingStart earlier = pendingStart(name);
        pendingStarts.set(name, (earlier == null ? now() : earlier.since) + " " + failure);
    }

    void noStartIsPending(String name) {
        pendingStarts.delete(name);
    }

    long now() {
        return instance.getCluster().getClusterTime();
    }

    Turn takeTurn(String name) throws InterruptedException {
        if (!entries.tryLock(name, ChangeLogJob.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new CdcException("Another command is at work on the change log '" + name + "'. Try again later");
        }
        return () -> {
            // An interrupted thread could not reach the lock, which would stay taken as long as its member lives.
            boolean interrupted = Thread.interrupted();
            try {
                entries.unlock(name);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        };
    }

    boolean isBusy(String name) {
        return entries.isLocked(name);
    }
}
