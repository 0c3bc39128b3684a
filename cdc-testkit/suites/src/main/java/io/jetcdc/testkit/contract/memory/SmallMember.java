package io.jetcdc.testkit.contract.memory;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.Sinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.server.TestCluster;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** The child JVM of {@link MemorySuite}: one member with one exactly-once job, which sums up what it gets. */
public final class SmallMember {

    static final String PASSWORD = "JET_CDC_PASSWORD";
    static final String STREAMING = "streaming";
    static final String RESULT = "result ";

    private static final Duration SLOW_START = Duration.ofSeconds(10);
    private static final int RECORDS_PER_PAUSE = 20;

    private final LongAdder records = new LongAdder();
    private final LongAdder ids = new LongAdder();
    private final LongAdder characters = new LongAdder();
    private final boolean slow;

    private SmallMember(boolean slow) {
        this.slow = slow;
    }

    /** Takes the class of the builders, database, port, user, the number of records to wait for, and whether to be slow. */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            new SmallMember(Boolean.parseBoolean(arguments[5])).run(List.of(arguments));
            status = 0;
        } catch (ReflectiveOperationException | RuntimeException e) {
            e.printStackTrace(System.out);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private void run(List<String> arguments) throws ReflectiveOperationException {
        SqlSubject.Builders builders = Class.forName(arguments.get(0))
                .asSubclass(SqlSubject.Builders.class)
                .getConstructor()
                .newInstance();
        Gate gate = new Gate(Integer.MAX_VALUE);
        Handle<SmallMember> self = Handle.to(this);
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(gate.guard(builders.apply("small_" + arguments.get(1), arguments.get(1))
                        .setDatabaseAddress("127.0.0.1")
                        .setDatabasePort(Integer.parseInt(arguments.get(2)))
                        .setDatabaseUser(arguments.get(3))
                        .setDatabasePassword(System.getenv().getOrDefault(PASSWORD, ""))
                        .build()))
                .withNativeTimestamps(0)
                .filterUsingService(
                        ServiceFactories.sharedService(context -> self.get()).toNonCooperative(), SmallMember::take)
                .setLocalParallelism(1)
                .writeTo(Sinks.noop());
        TestCluster cluster = TestCluster.start(1);
        long started = System.nanoTime();
        TestJob job = new TestJob(cluster, pipeline);
        long expected = Long.parseLong(arguments.get(4));
        long millisToStream = 0;
        long savedBytes = 0;
        long liveBytes = 0;
        while (millisToStream == 0 || records.sum() < expected || savedBytes == 0) {
            job.checkAlive();
            if (millisToStream == 0 && gate.isStreaming()) {
                millisToStream = (System.nanoTime() - started) / 1_000_000;
                System.out.println(STREAMING);
            }
            savedBytes = Math.max(savedBytes, job.savedBytes());
            liveBytes = Math.max(liveBytes, heapAfterCollection());
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        System.out.printf(
                "%s%d %d %d %d %d %d%n",
                RESULT, records.sum(), ids.sum(), characters.sum(), savedBytes, liveBytes, millisToStream);
    }

    private boolean take(ChangeRecord record) throws InterruptedException {
        if (slow && records.sum() % RECORDS_PER_PAUSE == 0) {
            Thread.sleep(records.sum() == 0 ? SLOW_START.toMillis() : 1);
        }
        var row = record.value().toMap();
        ids.add(row.get("id") instanceof Long id ? id : 0);
        characters.add(String.valueOf(row.get("note")).length());
        records.increment();
        return false;
    }

    private static long heapAfterCollection() {
        long bytes = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = pool.getCollectionUsage();
            bytes += pool.getType() == MemoryType.HEAP && usage != null ? usage.getUsed() : 0;
        }
        return bytes;
    }
}
