package io.jetcdc.benchmarks.workload;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The clock of a trial, which runs from the first row to the last. It is static because jobs serialize their code. */
public final class Meter {
    private static final long WARM_UP_MILLIS = 5_000;
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private static final AtomicLong COUNTED = new AtomicLong();
    private static final LongAdder SUM = new LongAdder();
    private static final CompletableFuture<Reading> FIRST = new CompletableFuture<>();
    private static final CompletableFuture<Reading> LAST = new CompletableFuture<>();

    private static volatile @Nullable Trial trial;
    private static volatile @Nullable Lags lags;
    private static volatile long expected;
    private static volatile long started;

    /** A contender's part in a trial. */
    public interface Contender {
        void run(Trial trial) throws Exception;
    }

    private record Reading(long nanos, long cpuNanos, long compilerMillis) {
        static Reading now() {
            return new Reading(
                    System.nanoTime(),
                    SYSTEM.getProcessCpuTime(),
                    ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
        }
    }

    private Meter() {}

    /** Runs the trial that the harness sends, then ends the JVM without waiting for the contender's threads. */
    public static void run(Contender contender) {
        try {
            Trial received = Trial.receive();
            trial = received;
            expected = received.task().follows() ? Long.MAX_VALUE : received.rows();
            contender.run(received);
            System.exit(0);
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    /** Notes that the runtime is up and the source is about to start. */
    public static void start() {
        started = System.nanoTime();
    }

    public static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    /** Starts the clock, unless it runs already. */
    public static void startClock() {
        if (!FIRST.isDone()) {
            FIRST.complete(Reading.now());
        }
    }

    public static void row(Row row) {
        startClock();
        Lags ages = lags;
        if (ages != null) {
            ages.add(Lags.nowMicros() - ((Order) row).created);
        }
        SUM.add(Row.checksum(row.values()));
        if (COUNTED.incrementAndGet() == expected) {
            LAST.complete(Reading.now());
        }
    }

    public static void fail(Throwable failure) {
        FIRST.completeExceptionally(failure);
        LAST.completeExceptionally(failure);
    }

    /** Waits for the end of the trial, and reports. */
    public static void finish() throws InterruptedException {
        Trial current = Objects.requireNonNull(trial);
        if (current.task().follows()) {
            follow(Long.parseLong(current.get(Trial.Key.MILLIS)));
        } else {
            awaitRows();
            report(LAST.join());
            Figure.CHECKSUM.report(Figure.checksum(SUM.sum()));
        }
    }

    /** Waits for the last row to pass, for a trial that ends only when a sink holds it. */
    public static void awaitRows() {
        awaitFirst();
        LAST.join();
    }

    /** Stops the clock of such a trial. */
    public static void stop() {
        report(Reading.now());
    }

    public static void awaitFirst() {
        Figure.STARTUP_SECONDS.report((FIRST.join().nanos() - started) / 1e9);
    }

    /** Returns the share of a core that this JVM takes in the time to come, in percent, without its compilers. */
    public static double cpuPercentOver(long millis) throws InterruptedException {
        Reading first = Reading.now();
        Thread.sleep(millis);
        Reading last = Reading.now();
        return 100
                * (last.cpuNanos() - first.cpuNanos() - 1e6 * (last.compilerMillis() - first.compilerMillis()))
                / (last.nanos() - first.nanos());
    }

    private static void follow(long millis) throws InterruptedException {
        awaitFirst();
        Thread.sleep(WARM_UP_MILLIS);
        Lags ages = new Lags();
        lags = ages;
        Figure.WARM.report(1);
        Thread.sleep(millis);
        if (LAST.isCompletedExceptionally()) {
            LAST.join();
        }
        ages.report();
    }

    private static void report(Reading last) {
        Reading first = FIRST.join();
        Figure.ROWS_PER_SECOND.report(expected * 1e9 / (last.nanos() - first.nanos()));
        Figure.CPU_SECONDS_PER_MILLION.report((last.cpuNanos() - first.cpuNanos()) / 1e3 / expected);
        Figure.COMPILER_SECONDS.report((last.compilerMillis() - first.compilerMillis()) / 1e3);
    }
}
