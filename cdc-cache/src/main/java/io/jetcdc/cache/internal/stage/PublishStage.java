package io.jetcdc.cache.internal.stage;

import com.hazelcast.cluster.Member;
import com.hazelcast.jet.RestartableException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the entries of the views. One of its processors also runs the {@link CacheMonitor}. */
final class PublishStage extends EntryStage {
    private final Set<Member> members = new HashSet<>();
    private List<ViewMap> maps = List.of();
    private @Nullable CacheMonitor monitor;
    private @Nullable MergeWatch merges;

    PublishStage(ViewJob job) {
        super(job);
    }

    @Override
    protected void init(Context context) {
        super.init(context);
        maps = maps().toList();
        merges = maps.isEmpty() ? null : new MergeWatch(context.hazelcastInstance());
        guarded(() -> {
            monitor = dispatcher().self() == 0 ? new CacheMonitor(context, job) : null;
            return true;
        });
    }

    @Override
    void release(ViewMap map, Map<Object, String> entries) {
        map.write(entries);
    }

    @Override
    void endEpoch(EpochEnd end) {
        if (monitor != null) {
            monitor.follow(end);
        }
        super.endEpoch(end);
    }

    @Override
    boolean advance() {
        if (super.advance()) {
            return true;
        }
        maps.forEach(ViewMap::sendIfFree);
        return false;
    }

    @Override
    public boolean saveToSnapshot() {
        return super.saveToSnapshot()
                && guarded(() -> {
                    maps.forEach(ViewMap::flush);
                    requireNoMemberLost();
                    if (merges != null && merges.hasMerged()) {
                        throw new RestartableException("A member has merged, perhaps with old entries of a view");
                    }
                    if (monitor != null) {
                        monitor.checkpoint();
                    }
                    return true;
                });
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        if (success && monitor != null) {
            monitor.committed();
        }
        return true;
    }

    /** A batch that landed later would undo the next execution's writes. */
    @Override
    public void close() {
        try {
            maps.forEach(ViewMap::await);
        } catch (RuntimeException e) {
            getLogger().fine("The last batch failed", e);
        }
    }

    /** Jet restarts the job when one of its own members is lost. One that has only just joined holds entries too. */
    private void requireNoMemberLost() {
        Set<Member> now = context().hazelcastInstance().getCluster().getMembers();
        now.stream().filter(member -> !member.isLiteMember()).forEach(members::add);
        if (!maps.isEmpty() && !now.containsAll(members)) {
            throw new RestartableException("A member has left, perhaps with entries of a view");
        }
    }
}
