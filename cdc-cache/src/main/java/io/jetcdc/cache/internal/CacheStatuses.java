package io.jetcdc.cache.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcStatus;
import io.jetcdc.cache.CacheStatus;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.cache.internal.stage.CacheHealth;
import io.jetcdc.internal.runtime.store.JobStore;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Works out a cache's status from what its job, its source and the registry say. It needs only the cache's name. */
public final class CacheStatuses {
    private CacheStatuses() {}

    public static CacheStatus read(HazelcastInstance instance, String name) {
        Job job = CacheJob.find(instance, name);
        Map<String, CacheRegistry.Listing> listed = new CacheRegistry(instance, name).maps();
        if (job == null || job.getStatus().isTerminal()) {
            return status(true, listed, Map.of(), Duration.ZERO, job == null ? "It has no job." : whyEnded(job));
        }
        CdcStatus source;
        try {
            source = CdcControl.of(instance, job).status();
        } catch (CdcException e) {
            return status(true, listed, Map.of(), Duration.ZERO, whyEnded(job));
        }
        JobStore notes = new JobStore(instance, job.getId());
        CacheHealth health = CacheHealth.read(notes);
        long unconfirmed = notes.clusterTime() - (health == null ? job.getSubmissionTime() : health.time());
        Duration lag = source.lag()
                .plusMillis(Math.max(0, unconfirmed - job.getConfig().getSnapshotIntervalMillis()));
        String reason = "";
        if (health == null || source.phase() == CdcStatus.Phase.STARTING) {
            reason = "Its job is starting or suspended.";
        } else if (source.phase() == CdcStatus.Phase.RECONNECTING) {
            reason = "The connection to the database is lost.";
        } else if (lag.compareTo(CacheStatus.STALE_AFTER) > 0 || source.phase() == CdcStatus.Phase.SNAPSHOT) {
            reason = source.phase() == CdcStatus.Phase.SNAPSHOT
                    ? "Tables are being read, and the log waits."
                    : "It is " + lag.toSeconds() + " s behind.";
        }
        return status(false, listed, health == null ? Map.of() : health.behind(), lag, reason);
    }

    /** Waits a moment, as between two looks at a job. */
    public static void pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Interrupted");
        }
    }

    /** Returns what a failed job says, without the stack trace. */
    static String firstLines(Throwable failure) {
        String text = String.valueOf(failure.getMessage()).split("\\R\\s+at ", 2)[0];
        String ours = CdcException.class.getName() + ": ";
        return text.contains(ours) ? text.substring(text.lastIndexOf(ours) + ours.length()) : text;
    }

    private static String whyEnded(Job job) {
        return job.getFuture()
                .handle((result, failure) ->
                        failure == null || job.isUserCancelled() ? "It was stopped." : firstLines(failure))
                .join();
    }

    private static CacheStatus status(
            boolean stopped,
            Map<String, CacheRegistry.Listing> listed,
            Map<String, String> behind,
            Duration lag,
            String reason) {
        Map<String, CacheStatus.State> maps = new TreeMap<>();
        listed.forEach((map, listing) -> maps.put(
                map,
                !listing.loaded()
                        ? CacheStatus.State.LOADING
                        : reason.isEmpty() && !behind.containsKey(map)
                                ? CacheStatus.State.LIVE
                                : CacheStatus.State.STALE));
        CacheStatus.State state = stopped
                ? CacheStatus.State.STOPPED
                : maps.values().stream().max(Comparator.naturalOrder()).orElse(CacheStatus.State.LOADING);
        String reasons = reason.isEmpty()
                ? behind.entrySet().stream()
                        .map(map -> map.getKey() + ": " + map.getValue())
                        .collect(Collectors.joining(" "))
                : reason;
        return new CacheStatus(state, Collections.unmodifiableMap(maps), lag, reasons);
    }
}
