package io.jetcdc.testkit.transform;

import com.hazelcast.jet.pipeline.SourceBuilder;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.testkit.contract.Handle;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A replayable stream that a test appends to. A record's id is also its sequence value and its timestamp. */
final class Feed<T> {
    private static final TableSchema SCHEMA =
            new TableSchema(new TableId("d", "d", "t"), List.of(Column.of("id", ValueType.LONG, "bigint")), 0);

    private final List<T> items = new CopyOnWriteArrayList<>();
    private volatile int read;

    static ChangeRecord record(Operation operation, long id, String transaction, long index, String request) {
        Object[] row = operation == Operation.COMMIT ? null : new Object[] {id};
        Provenance from = new Provenance("", 7, transaction, null, null, null, request, null, 0);
        return new RowChange(operation, SCHEMA, null, row, id, id, index, from, null, false);
    }

    @SafeVarargs
    final void add(T... more) {
        items.addAll(List.of(more));
    }

    boolean isRead() {
        return read == items.size();
    }

    StreamSource<T> source() {
        Handle<Feed<T>> feed = Handle.to(this);
        return SourceBuilder.timestampedStream("feed", context -> new int[1])
                .<T>fillBufferFn((next, buffer) -> {
                    for (List<T> all = feed.get().items; next[0] < all.size(); next[0]++) {
                        T item = all.get(next[0]);
                        buffer.add(item, item instanceof ChangeRecord record ? record.timestamp() : 0);
                    }
                    feed.get().read = next[0];
                })
                .createSnapshotFn(next -> next[0])
                .restoreSnapshotFn((next, saved) -> next[0] = saved.get(0))
                .build();
    }
}
