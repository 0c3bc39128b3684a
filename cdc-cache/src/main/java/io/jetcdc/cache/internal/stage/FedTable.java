package io.jetcdc.cache.internal.stage;

import io.jetcdc.cache.internal.plan.RowFeed;
import io.jetcdc.internal.transform.state.RowShard;
import io.jetcdc.internal.transform.state.StoredRow;
import io.jetcdc.internal.transform.state.StoredTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One processor's part of a table, and what has happened to it since the views last heard. */
final class FedTable implements RowShard.Listener {
    final String name;
    final List<RowFeed> feeds;

    /** Whether every shard has had a whole reading. */
    boolean whole;

    /** Whether the reading under way has found a difference, which may be a part of one statement's work. */
    boolean differs;

    /** Whether it has had rows without a key since its last marker. */
    boolean keyless;

    /** Null until the views have been told of all rows. */
    private @Nullable Map<Object, Edit> edits;

    private record Edit(
            @Nullable StoredRow before, @Nullable StoredRow after) {}

    FedTable(String name, List<RowFeed> feeds) {
        this.name = name;
        this.feeds = feeds;
    }

    @Override
    public void changed(Object key, @Nullable StoredRow before, @Nullable StoredRow after) {
        if (edits != null) {
            edits.merge(key, new Edit(before, after), (first, next) -> new Edit(first.before, next.after));
        }
    }

    Stream<StoredTable> partsIn(List<RowShard> shards) {
        return shards.stream()
                .flatMap(shard -> shard.tables().stream())
                .filter(part -> part.table().table().toString().equals(name));
    }

    /** Returns the changes since the last call. No row may change until they have been read. */
    Iterator<RowFeed.Change> takeChanges(List<RowShard> shards) {
        Map<Object, Edit> taken = edits;
        if (taken != null && taken.isEmpty()) {
            return Collections.emptyIterator();
        }
        edits = new HashMap<>();
        if (taken == null) {
            return partsIn(shards)
                    .flatMap(StoredTable::rows)
                    .map(row -> new RowFeed.Change(row.getKey(), null, RowFeed.Image.of(row.getValue())))
                    .iterator();
        }
        return taken.entrySet().stream()
                .map(edit -> new RowFeed.Change(
                        edit.getKey(),
                        RowFeed.Image.of(edit.getValue().before),
                        RowFeed.Image.of(edit.getValue().after)))
                .iterator();
    }
}
