package io.jetcdc.cache.internal.stage;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.Operation;
import io.jetcdc.cache.internal.plan.RowFeed;
import io.jetcdc.cache.internal.plan.ServerCatalog;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.SourceListing;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.transform.state.RowMemory;
import io.jetcdc.internal.transform.state.RowShard;
import io.jetcdc.internal.transform.state.StoredTable;
import io.jetcdc.internal.transform.state.ValueKeys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Remembers the rows of the views' tables. At the end of an epoch it tells the views of those tables that are not held. */
final class RowStage extends ViewStage {
    private static final int CHANGES_AT_ONCE = 256;
    private static final long COLLATION_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ViewJob job;
    private final ViewPlan plan;
    private final Map<String, FedTable> tables = new LinkedHashMap<>();
    private final Map<TableId, FedTable> byId = new HashMap<>();
    private final Queue<FedTable> due = new ArrayDeque<>();
    private Iterator<RowFeed.Change> changes = Collections.emptyIterator();
    private List<RowFeed> feeds = List.of();
    private List<RowShard> shards = List.of();
    private @Nullable EpochEnd ending;
    private @Nullable RowMemory memory;
    private @Nullable ServerCatalog catalog;
    private @Nullable Traverser<Map.Entry<Object, byte[]>> unsaved;
    private boolean restored;
    private boolean loaded;
    private boolean completing;
    private long collationsAt = System.nanoTime();

    RowStage(ViewJob job) {
        this.job = job;
        this.plan = new ViewPlan(job.spec().views());
        plan.feeds().stream()
                .collect(Collectors.groupingBy(RowFeed::table))
                .forEach((name, fed) -> tables.put(name, new FedTable(name, fed)));
    }

    static Object keyOf(RowChange record) {
        return ValueKeys.ofRow(record.tableSchema(), Objects.requireNonNull(record.row()));
    }

    @Override
    protected void init(Context context) {
        super.init(context);
        boolean saves = context.processingGuarantee() != ProcessingGuarantee.NONE && !tables.isEmpty();
        memory = new RowMemory(
                RowMemory.ownedBy(context),
                saves ? job.openState(context) : null,
                JobStore.of(context).jobId(),
                job.isRegistered());
        catalog = new ServerCatalog(job.capture(), new Reconnects(context.logger()));
    }

    @Override
    protected void restoreFromSnapshot(Object key, Object value) {
        restored = true;
        Objects.requireNonNull(memory).restore(value);
    }

    @Override
    void take(Object item) {
        Parcel parcel = (Parcel) item;
        RowMemory rows = memory();
        for (Object record : parcel.items) {
            apply(rows, (RowChange) record);
        }
        if (parcel.end != null) {
            endEpoch(parcel.end.held());
        }
    }

    @Override
    boolean advance() {
        if (changes.hasNext()) {
            List<RowFeed.Change> some = new ArrayList<>();
            while (some.size() < CHANGES_AT_ONCE && changes.hasNext()) {
                some.add(changes.next());
            }
            feeds.forEach(feed -> feed.apply(some, Objects.requireNonNull(catalog), delta -> send(plan, delta)));
        } else if (!due.isEmpty()) {
            feeds = due.element().feeds;
            changes = due.remove().takeChanges(shards);
        } else if (ending != null) {
            dispatcher().endEpoch(ending);
            ending = null;
        } else {
            return false;
        }
        return true;
    }

    @Override
    public boolean saveToSnapshot() {
        if (unsaved == null) {
            if (!super.saveToSnapshot()) {
                return false;
            }
            requireSameCollations();
            unsaved = memory().checkpoint().onFirstNull(() -> unsaved = null);
        }
        return emitFromTraverserToSnapshot(unsaved);
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        if (success) {
            memory().committed();
        }
        return true;
    }

    /** A source that only takes a snapshot has one epoch. */
    @Override
    public boolean complete() {
        if (!completing && dispatcher().self() >= 0) {
            completing = true;
            memory();
            due.addAll(tables.values());
            ending = EpochEnd.SETTLED;
        }
        return super.complete();
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
        }
    }

    private void apply(RowMemory rows, RowChange record) {
        FedTable table = Objects.requireNonNull(
                byId.computeIfAbsent(record.tableSchema().id(), id -> tables.get(id.toString())));
        if (RowShard.isForAll(record)) {
            shards.forEach(shard -> shard.mark(record, table));
            table.differs &= record.operation() != Operation.SYNC_END;
            survey(table);
        } else if (!record.hasKey()) {
            // The source reads the table again when it has a key.
            if (!table.keyless) {
                shards.forEach(shard -> shard.spoil(
                        new SourceTable(record.source(), record.tableSchema().id())));
                survey(table);
                table.keyless = true;
            }
        } else {
            Object key = keyOf(record);
            boolean changed = rows.shard(RowShard.of(key)).apply(key, record, table);
            table.differs |= changed && record.operation() == Operation.SYNC;
        }
    }

    private void endEpoch(Set<String> unsettled) {
        Set<String> held = new HashSet<>(unsettled);
        Set<String> unread = new HashSet<>();
        for (FedTable table : tables.values()) {
            if (!table.whole && !unsettled.contains(table.name)) {
                unread.add(table.name);
            }
            if (!table.whole || table.differs || unsettled.contains(table.name)) {
                held.add(table.name);
            } else {
                due.add(table);
            }
        }
        ending = new EpochEnd(held, unread);
    }

    private void survey(FedTable table) {
        table.keyless = false;
        table.whole = table.partsIn(shards).filter(StoredTable::isWhole).count() == shards.size();
    }

    /** Keys that were worked out under the old collation would no longer be found. A restart derives all anew. */
    private void requireSameCollations() {
        if (System.nanoTime() - collationsAt > COLLATION_NANOS
                || !JobStore.of(context()).requests().isEmpty()) {
            collationsAt = System.nanoTime();
            if (Objects.requireNonNull(catalog).hasOtherCollations()) {
                throw new RestartableException("A column that a view groups or joins by has another collation");
            }
        }
    }

    private RowMemory memory() {
        RowMemory rows = Objects.requireNonNull(memory);
        if (!loaded) {
            loaded = true;
            String source = job.capture().settings().source().name();
            SourceListing listing = JobStore.of(context()).sources().get(source);
            if (!rows.load(listing == null ? "" : listing.predecessor())) {
                getLogger()
                        .warning("Saved rows of the views of '" + job.spec().name()
                                + "' are lost, so their tables are read again");
            }
            shards = rows.shards();
            for (RowShard shard : shards) {
                shard.retain(table -> table.source().equals(source)
                        && tables.containsKey(table.table().toString()));
                if (!restored) {
                    // Rows that an earlier job kept can be ahead of its position, in a reading that the source has
                    // forgotten.
                    shard.tables().stream()
                            .filter(StoredTable::isInReading)
                            .map(StoredTable::table)
                            .toList()
                            .forEach(shard::spoil);
                }
            }
            for (FedTable table : tables.values()) {
                survey(table);
                table.differs = table.partsIn(shards).anyMatch(StoredTable::isInReading);
            }
        }
        return rows;
    }
}
