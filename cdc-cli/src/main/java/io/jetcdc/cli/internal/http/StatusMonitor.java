package io.jetcdc.cli.internal.http;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcStatus;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.internal.runtime.store.TableRows;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the statuses every two seconds and keeps an hour of them, so that requests without a token cost the cluster nothing. */
final class StatusMonitor implements AutoCloseable {
    private static final int PERIOD_SECONDS = 2;
    private static final int SAMPLES = 3_600 / PERIOD_SECONDS;

    private final ChangeLogManager manager;
    private final ILogger logger;
    private final Map<String, Deque<Sample>> histories = new HashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "jet-cdc-monitor");
        thread.setDaemon(true);
        return thread;
    });
    private volatile Reading latest;
    private boolean failing;

    /** The statuses at a {@link System#nanoTime}. */
    record Reading(List<ChangeLogStatus> statuses, long takenAt) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - takenAt);
        }

        /** Tells whether the cluster has not answered for so long that nothing is known. */
        boolean isStale() {
            return age().compareTo(ChangeLogStatus.LONGEST_SILENCE) > 0;
        }
    }

    /** One change log at a time in epoch milliseconds. */
    record Sample(long time, @Nullable Long lagMillis, long records, double recordsPerSecond) {
        Map<String, @Nullable Object> json() {
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("time", time);
            json.put("lagMillis", lagMillis);
            json.put("recordsPerSecond", recordsPerSecond);
            return json;
        }
    }

    StatusMonitor(ChangeLogManager manager, ILogger logger) {
        this.manager = manager;
        this.logger = logger;
        this.latest = new Reading(List.of(), System.nanoTime() - 2 * ChangeLogStatus.LONGEST_SILENCE.toNanos());
        read();
        var unused = timer.scheduleWithFixedDelay(this::read, PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
    }

    Reading latest() {
        return latest;
    }

    synchronized List<Sample> history(String name, long after) {
        return histories.getOrDefault(name, new ArrayDeque<>()).stream()
                .filter(sample -> sample.time > after)
                .toList();
    }

    synchronized double recordsPerSecond(String name) {
        Deque<Sample> history = histories.get(name);
        return history == null ? 0 : history.getLast().recordsPerSecond;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void read() {
        try {
            List<ChangeLogStatus> statuses = manager.statuses();
            record(statuses);
            latest = new Reading(statuses, System.nanoTime());
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !timer.isShutdown()) {
                logger.warning("The statuses of the change logs cannot be read for now: " + e);
            }
            failing = true;
        }
    }

    private synchronized void record(List<ChangeLogStatus> statuses) {
        long now = System.currentTimeMillis();
        histories
                .keySet()
                .retainAll(statuses.stream().map(ChangeLogStatus::name).toList());
        for (ChangeLogStatus status : statuses) {
            Deque<Sample> history = histories.computeIfAbsent(status.name(), name -> new ArrayDeque<>());
            Sample last = history.peekLast();
            long records = status.sum(TableRows::records);
            // The counts start at 0 when a job restarts.
            long more = last == null ? 0 : records >= last.records ? records - last.records : records;
            double rate = last == null ? 0 : Math.round(more * 10_000.0 / Math.max(1, now - last.time)) / 10.0;
            CdcStatus reading = status.reading();
            history.add(new Sample(now, reading == null ? null : reading.lag().toMillis(), records, rate));
            if (history.size() > SAMPLES) {
                history.remove();
            }
        }
    }
}
