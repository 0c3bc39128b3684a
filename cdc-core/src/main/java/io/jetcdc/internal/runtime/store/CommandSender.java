package io.jetcdc.internal.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ControlCommand;
import io.jetcdc.internal.spi.SourceStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a request to the sources of a job, and waits for their answers and then for its sinks. */
public final class CommandSender {
    private static final long POSTING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long FIRST_HURRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST_HURRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Job job;
    private final JobStore notes;

    public CommandSender(HazelcastInstance instance, Job job) {
        this.job = job;
        this.notes = new JobStore(instance, job.getId());
    }

    /** Returns the answer of each source. A refresh that times out stays requested; other requests are withdrawn. */
    public List<String> send(ControlCommand kind, String argument, Duration timeout)
            throws InterruptedException, TimeoutException {
        Wait wait = new Wait(kind, timeout);
        Runnable unlisten = wait.until(() -> notes.listen(name -> wait.news.ring()));
        try {
            return send(kind, argument, wait);
        } finally {
            unlisten.run();
        }
    }

    private List<String> send(ControlCommand kind, String argument, Wait wait)
            throws InterruptedException, TimeoutException {
        while (true) {
            // A sink that stops lacking rows does so at the start of a reading, whose end only a new request waits for.
            boolean lacking = kind == ControlCommand.AWAIT_CAUGHT_UP && wait.until(() -> lacksRows(notes.sinks()));
            List<String> answers = ask(kind.with(argument), wait);
            if (wait.completed) {
                return answers;
            }
            Map<String, SinkProgress> sinks = wait.until(notes::sinks);
            if (kind != ControlCommand.AWAIT_CAUGHT_UP || !(lacking || lacksRows(sinks))) {
                wait.until(() -> {
                    if (wait.completed || haveSwept(sinks)) {
                        return true;
                    }
                    wait.hurrySinks();
                    return null;
                });
                return answers;
            }
            wait.until(() -> lacksRows(notes.sinks()) ? null : true);
        }
    }

    private List<String> ask(String request, Wait wait) throws InterruptedException, TimeoutException {
        String id = UUID.randomUUID().toString();
        boolean withdraw = true;
        long[] postedAt = {System.nanoTime() - POSTING_NANOS};
        try {
            return wait.until(() -> {
                // The notes can be lost with the members that held them.
                if (System.nanoTime() - postedAt[0] >= POSTING_NANOS) {
                    postedAt[0] = System.nanoTime();
                    notes.post(id, request);
                }
                return wait.completed ? List.of() : answers(id, wait.status);
            });
        } catch (TimeoutException | InterruptedException e) {
            withdraw = wait.kind != ControlCommand.REFRESH;
            throw e;
        } finally {
            if (withdraw) {
                attempt(() -> {
                    notes.withdraw(id);
                    return true;
                });
            }
        }
    }

    private @Nullable List<String> answers(String id, JobStatus status) {
        Map<String, SourceListing> sources = notes.sources();
        if (sources.values().stream().anyMatch(source -> !source.takesRequests())
                || (sources.isEmpty() && status == JobStatus.RUNNING && isStillRunning())) {
            throw new CdcException("Job " + job.getIdString() + " cannot be refreshed or waited for: that needs every"
                    + " CDC source in it, and at least one, to be MySQL, MariaDB or PostgreSQL on Engine.DIRECT");
        }
        List<String> answers = sources.keySet().stream()
                .map(source -> notes.answer(source, id))
                .filter(Objects::nonNull)
                .toList();
        return !sources.isEmpty() && answers.size() == sources.size() ? answers : null;
    }

    /** A job that has just lost members, or ended, has no sources in the notes either. */
    private boolean isStillRunning() {
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        return job.getStatus() == JobStatus.RUNNING && notes.sources().isEmpty();
    }

    private static boolean lacksRows(Map<String, SinkProgress> sinks) {
        return sinks.values().stream().anyMatch(sink -> !sink.waitsFor().isEmpty());
    }

    /** Tells whether the sinks have removed what is gone by the markers that they had received. */
    private boolean haveSwept(Map<String, SinkProgress> earlier) {
        if (earlier.values().stream().anyMatch(sink -> sink.swept() < sink.received())) {
            notes.sinks()
                    .forEach((name, now) -> earlier.computeIfPresent(
                            name,
                            (same, then) -> then.execution().equals(now.execution())
                                    ? new SinkProgress(now.execution(), then.received(), now.swept(), "")
                                    : now));
        }
        return earlier.values().stream().allMatch(sink -> sink.swept() >= sink.received());
    }

    /** Returns null if the cluster is regrouping. */
    private static <T> @Nullable T attempt(Supplier<@Nullable T> call) {
        try {
            return call.get();
        } catch (Exception e) {
            if (!(e instanceof CdcException) && ClusterFailures.isPassing(e)) {
                return null;
            }
            throw e;
        }
    }

    /** One call's time, in which the job must not end. */
    private final class Wait {
        final ControlCommand kind;
        final Duration timeout;
        final Deadline deadline;
        final Signal news = new Signal();
        JobStatus status = JobStatus.NOT_RUNNING;
        boolean completed;
        long hurryNanos = FIRST_HURRY_NANOS;
        long hurriedAt = System.nanoTime() - 2 * FIRST_HURRY_NANOS;

        Wait(ControlCommand kind, Duration timeout) {
            this.kind = kind;
            this.timeout = timeout;
            this.deadline = new Deadline(timeout);
        }

        /** Sinks sweep between checkpoints. One that takes long is not worth many, so they get rarer. */
        void hurrySinks() {
            if (System.nanoTime() - hurriedAt > hurryNanos) {
                hurriedAt = System.nanoTime();
                hurryNanos = Math.min(2 * hurryNanos, LONGEST_HURRY_NANOS);
                new CheckpointRequests(notes).send();
            }
        }

        /** Asks again whenever the job's notes change, until there is a result. */
        <T> T until(Supplier<@Nullable T> poll) throws InterruptedException, TimeoutException {
            while (true) {
                T result = news.test(() -> attempt(() -> {
                    status = job.getStatus();
                    completed = status == JobStatus.COMPLETED && kind == ControlCommand.AWAIT_SNAPSHOT;
                    if (status.isTerminal() && !completed) {
                        throw ended(job, status);
                    }
                    return poll.get();
                }));
                if (result != null) {
                    return result;
                } else if (deadline.left().isZero()) {
                    throw new TimeoutException(
                            ("Job " + job.getIdString() + " did not get there within " + timeout + "; it is " + status
                                            + ". " + Objects.requireNonNullElse(attempt(this::reasons), ""))
                                    .strip());
                }
            }
        }

        private String reasons() {
            return Stream.concat(
                            notes.sources().keySet().stream()
                                    .map(source -> notes.get(source + "/" + SourceStore.WAITING))
                                    .filter(Objects::nonNull)
                                    .map(reason -> new String(reason, UTF_8)),
                            notes.sinks().values().stream().map(SinkProgress::waitsFor))
                    .filter(reason -> !reason.isEmpty())
                    .collect(Collectors.joining(" "));
        }
    }

    static CdcException ended(Job job, JobStatus status) {
        String message = "Job " + job.getIdString() + " has ended as " + status;
        try {
            job.join();
            return new CdcException(message);
        } catch (CompletionException | CancellationException e) {
            return new CdcException(message + ": " + e.getMessage(), e);
        }
    }
}
