package io.jetcdc.testkit.contract.cache;

import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Steady updates, deletes and inserts of a table's even ids. The odd ones are left for planted faults. */
final class Churn implements AutoCloseable {
    private static final int WRITES_PER_TRANSACTION = 5;
    private static final Duration PACE = Duration.ofMillis(10);

    private final Future<Long> writer;
    private volatile boolean closed;

    Churn(Subject subject, Table table, int rows) {
        writer = Cache.inBackground(() -> write(subject, table, rows));
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        closed = true;
        if (writer.get() == 0) {
            throw new AssertionError("Nothing was written meanwhile");
        }
    }

    private long write(Subject subject, Table table, int rows) {
        Random random = new Random(rows);
        Set<Long> deleted = new HashSet<>();
        long commits = 0;
        for (; !closed; commits++) {
            List<Write> writes = new ArrayList<>();
            while (writes.size() < WRITES_PER_TRANSACTION) {
                // A quarter of the writes fall on a few rows, which so come and go all the time.
                long id = 2L * (1 + random.nextInt(random.nextInt(4) == 0 ? 20 : rows / 2));
                Row row = Row.of(id, commits + 2);
                if (deleted.remove(id)) {
                    writes.add(Write.insert(table, row));
                } else if (random.nextInt(3) == 0) {
                    deleted.add(id);
                    writes.add(Write.delete(table, id));
                } else {
                    writes.add(Write.update(table, row));
                }
            }
            subject.commit(writes);
            LockSupport.parkNanos(PACE.toNanos());
        }
        return commits;
    }
}
