package io.jetcdc.internal.sink;

import io.jetcdc.internal.model.row.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a map still holds just what a sink wrote. A map beside it has one entry in each partition, with the same
 * backups. If one is missing, that partition was lost. They are replaced whenever the members change, so if an old one
 * is back, a member that was cut off has merged its stale data.
 */
final class Canaries {
    private static final String SEAL = "seal";
    private static final String VERSION = "2";

    enum Damage {
        NONE,
        LOST,
        MERGED
    }

    /**
     * What a sink leaves beside its canaries, for itself after a restart and for the next job.
     *
     * @param epoch starts the keys of the canaries that must be there
     * @param spare starts those that may be, while they are replaced
     * @param request the id and the text of the request for the readings that mend the map, until it is answered
     * @param sweeping whether entries are still to be removed, which only this job's checkpoints know
     */
    record Seal(
            String epoch,
            String spare,
            String members,
            String jobId,
            String execution,
            String request,
            boolean sweeping,
            Set<SourceTable> tables) {
        String text() {
            return String.join(
                    "\n",
                    VERSION,
                    epoch,
                    spare,
                    members,
                    jobId,
                    execution,
                    request,
                    Boolean.toString(sweeping),
                    SourceTable.text(tables));
        }

        static @Nullable Seal read(MapHandle store) {
            Object text = store.get(SEAL);
            String[] lines = text == null ? new String[] {""} : text.toString().split("\n", -1);
            return lines[0].equals(VERSION)
                    ? new Seal(
                            lines[1],
                            lines[2],
                            lines[3],
                            lines[4],
                            lines[5],
                            lines[6],
                            Boolean.parseBoolean(lines[7]),
                            SourceTable.parseAll(lines[8]))
                    : null;
        }
    }

    private final TargetMap target;
    private final SinkJob job;
    private MapHandle store;
    private @Nullable Seal seal;
    private Set<Object> seen = Set.of();
    private boolean sealed;

    Canaries(TargetMap target, SinkJob job) {
        this.target = target;
        this.job = job;
        this.store = target.canaries(job.sinkId());
        this.seal = Seal.read(store);
    }

    /** Returns what was last written, at first by an earlier execution or job. */
    @Nullable
    Seal seal() {
        return seal;
    }

    Damage inspect() {
        Seal known = seal;
        Seal stored = Seal.read(store);
        seen = store.keys();
        if (known == null) {
            return Damage.LOST;
        }
        long present = seen.stream()
                .filter(key -> key.toString().startsWith(known.epoch))
                .count();
        long spare = known.spare.isEmpty()
                ? 0
                : seen.stream()
                        .filter(key -> key.toString().startsWith(known.spare))
                        .count();
        if (stored == null || present < target.partitionCount()) {
            return Damage.LOST;
        } else if (present + spare + (seen.contains(SEAL) ? 1 : 0) < seen.size() || (sealed && !stored.equals(known))) {
            return Damage.MERGED;
        }
        return Damage.NONE;
    }

    /** Tells whether the members have changed, so that the canaries must be {@linkplain #replace replaced}. */
    boolean areOutdated() {
        return seal == null || !seal.spare.isEmpty() || !seal.members.equals(target.members());
    }

    /** Writes this execution's seal, unless that is there already. */
    void seal(String request, boolean sweeping, Set<SourceTable> tables) {
        Seal old = Objects.requireNonNullElse(seal, new Seal("-", "", "", "", "", "", false, Set.of()));
        write(new Seal(
                old.epoch,
                old.spare,
                old.members,
                job.jobId(),
                job.execution(),
                request,
                sweeping,
                // They only grow.
                sealed && old.tables.size() == tables.size() ? old.tables : Set.copyOf(tables)));
    }

    /**
     * Plants new canaries beside the old ones, and then removes those.
     *
     * @param damaged is told of what the old ones show at their end, and may write a new seal
     */
    void replace(Consumer<Damage> damaged) {
        // A cluster that has restarted has forgotten the configuration too.
        store = target.canaries(job.sinkId());
        String members = target.members();
        String epoch = UUID.randomUUID() + "/";
        Seal old = Objects.requireNonNull(seal);
        store.write(
                Map.of(),
                seen.stream()
                        .filter(key -> !old.spare.isEmpty() && key.toString().startsWith(old.spare))
                        .toList());
        sealed = false;
        rotate(old.epoch, epoch, old.members);
        Map<Integer, Object> planted = new HashMap<>();
        int partitions = target.partitionCount();
        for (int n = 0; planted.size() < partitions; n++) {
            planted.putIfAbsent(target.partitionOf(epoch + n), epoch + n);
        }
        store.write(planted.values().stream().collect(Collectors.toMap(key -> key, key -> true)), List.of());
        damaged.accept(inspect());
        rotate(epoch, old.epoch, members);
        store.write(
                Map.of(),
                seen.stream()
                        .filter(key -> !key.equals(SEAL) && !key.toString().startsWith(epoch))
                        .toList());
        rotate(epoch, "", members);
    }

    /** Tells whether a sink has left canaries that show no loss, and has mended all earlier ones. */
    static boolean showNoLoss(MapHandle store, int partitions) {
        Seal left = Seal.read(store);
        return left != null
                && left.request.isEmpty()
                && !left.sweeping
                && store.keys().stream()
                                .filter(key -> key.toString().startsWith(left.epoch))
                                .count()
                        == partitions;
    }

    /** Returns the execution that has sealed the canaries, or nothing. */
    static String sealedBy(MapHandle store) {
        Seal current = Seal.read(store);
        return current == null ? "" : current.execution;
    }

    /** Makes the execution that watches the canaries mend the map. */
    static void raiseAlarm(MapHandle store, String execution) {
        store.set("written by " + execution, true);
    }

    private void rotate(String epoch, String spare, String members) {
        Seal old = Objects.requireNonNull(seal);
        write(new Seal(epoch, spare, members, old.jobId, old.execution, old.request, old.sweeping, old.tables));
    }

    private void write(Seal next) {
        if (!sealed || !next.equals(seal)) {
            store.set(SEAL, next.text());
            seal = next;
            sealed = true;
        }
    }
}
