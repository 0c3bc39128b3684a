package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Writers that count up a few rows without a pause, so that every view is opened amid commits to its table. */
public final class HotTable implements AutoCloseable {
    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private final int rows;
    private volatile boolean closed;

    /** Makes {@link Contract#ITEMS} with a row for each writer. */
    public HotTable(SqlSubject subject, int rows, Duration pause) {
        this.rows = rows;
        subject.create(Contract.ITEMS);
        subject.commit(Write.insertRange(Contract.ITEMS, 1, rows));
        for (int row = 1; row <= rows; row++) {
            long id = row;
            writers.add(CompletableFuture.runAsync(
                    () -> {
                        for (long version = 2; !closed; version++) {
                            subject.commit(Write.update(Contract.ITEMS, Row.of(id, version)));
                            LockSupport.parkNanos(pause.toNanos());
                        }
                    },
                    task -> new Thread(task).start()));
        }
    }

    /** Asserts that a new source gives each row once, and then exactly its later versions. */
    public void assertHandedOverExactly(SqlSourceBuilder<?> source) {
        try (Tap tap = new Tap(source)) {
            Map<Long, Long> versions = new HashMap<>();
            tap.take(rows)
                    .forEach(record ->
                            versions.put(Row.of(record).id(), Row.of(record).version()));
            assertThat(versions).hasSize(rows);
            for (ChangeRecord record : tap.take(10 * rows)) {
                Row row = Row.of(record);
                assertThat(versions.put(row.id(), row.version()))
                        .as("the version before %s", row)
                        .isEqualTo(row.version() - 1);
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        writers.forEach(CompletableFuture::join);
    }
}
