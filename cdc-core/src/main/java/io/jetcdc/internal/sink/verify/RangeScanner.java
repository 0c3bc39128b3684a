package io.jetcdc.internal.sink.verify;

import com.hazelcast.jet.core.AbstractProcessor;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.capture.ChunkCursor;
import io.jetcdc.internal.capture.SnapshotPlanner;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.sink.HazelcastTargetMap;
import io.jetcdc.internal.sink.verify.TableScan.Slice;
import io.jetcdc.internal.spi.TableView;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads its share of the ranges, and emits what the projection makes of the entry that each row should have. */
final class RangeScanner extends AbstractProcessor {
    private static final int MAX_CHUNK = 50_000;
    private static final Provenance NOWHERE = Provenance.of("", 0);

    private final VerificationSpec spec;
    private final List<Slice> slices;
    private final EntryProjection<?> projection;
    private final Queue<Slice> share = new ArrayDeque<>();
    private final Queue<Object> outgoing = new ArrayDeque<>();

    private @Nullable HazelcastTargetMap target;
    private @Nullable TableReader database;
    private @Nullable TableView<?> view;
    private @Nullable ChunkCursor cursor;

    RangeScanner(VerificationSpec spec, List<Slice> slices, EntryProjection<?> projection) {
        this.spec = spec;
        this.slices = slices;
        this.projection = projection;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        int readers = Math.min(spec.capture().settings().snapshotConnections(), context.totalParallelism());
        int reader = SnapshotPlanner.readerIndex(
                context.globalProcessorIndex(), context.totalParallelism(), context.memberCount());
        for (int i = reader; reader < readers && i < slices.size(); i += readers) {
            share.add(slices.get(i));
        }
        if (!share.isEmpty()) {
            target = new HazelcastTargetMap(context, spec.mapName(), spec.clientXml());
            database = new TableReader(spec.capture());
        }
    }

    @Override
    public boolean complete() {
        while (!outgoing.isEmpty()) {
            if (!tryEmit(outgoing.element())) {
                return false;
            }
            outgoing.remove();
        }
        if (share.isEmpty()) {
            return true;
        }
        if (!readChunk(share.element())) {
            share.remove();
            cursor = null;
            if (view != null) {
                view.close();
                view = null;
            }
        }
        return false;
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
        if (target != null) {
            target.close();
        }
    }

    /** Reads one chunk, and tells whether the slice has more. */
    private boolean readChunk(Slice slice) {
        if (view == null) {
            view = Objects.requireNonNull(database).open(slice.table());
        }
        TableView<?> open = view;
        if (open == null) {
            return false;
        }
        TableSchema schema = open.schema();
        int limit = Math.min(MAX_CHUNK, spec.capture().settings().chunkSize());
        if (cursor == null) {
            cursor = new ChunkCursor(open, slice.after(), slice.upTo());
        }
        return cursor.read(limit, row -> project(RowChange.of(Operation.SYNC, schema, null, row, 0, 0, NOWHERE)));
    }

    private void project(ChangeRecord record) {
        HazelcastTargetMap map = Objects.requireNonNull(target);
        Object key = map.data(Objects.requireNonNull(spec.keyFn().apply(record), "The key function gave null"));
        if (projection.wants(Serialized.hash(key))) {
            Object value = spec.valueFn().apply(record);
            if (value != null) {
                outgoing.add(projection.see(true, key, map.data(value)));
            }
        }
    }
}
