package io.jetcdc.internal.sink;

import com.hazelcast.jet.RestartableException;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.spi.ControlCommand;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Has the sources read a map's tables again when its {@link Canaries} show damage, or stops the job if they cannot. */
final class MapRepairer {
    /** The entries of a partition can be merged a little after its canary. */
    private static final long MERGE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final TargetMap target;
    private final String mapName;
    private final SinkJob job;
    private final boolean mayExpire;
    private final String healAll;
    private final Canaries canaries;
    private final Set<SourceTable> tables;
    private final Runnable collectTables;
    private String request = "";
    private boolean sweeping;
    private boolean lost;
    private long askAt;

    /** Takes the growing set of the tables that have fed the map, and what brings it up to date. */
    MapRepairer(
            TargetMap target, SinkJob job, MapSinkSettings settings, Set<SourceTable> tables, Runnable collectTables) {
        this.collectTables = collectTables;
        this.target = target;
        this.mapName = target.name();
        this.job = job;
        this.mayExpire = settings.mayExpire();
        this.healAll = settings.healAll();
        this.canaries = new Canaries(target, job);
        this.tables = tables;
        this.askAt = job.nanoTime();
    }

    /** Returns the tables that fed the map before this job, if it goes on from where that left off. */
    Set<SourceTable> inheritedTables() {
        Canaries.Seal seal = canaries.seal();
        return seal != null && isOfThisLine(seal) ? seal.tables() : Set.of();
    }

    /**
     * Takes over the canaries.
     *
     * @param restored whether a checkpoint vouches for the map
     * @param unswept whether the map is known to need reading all the same
     * @param empty tells whether the map is
     */
    void start(boolean restored, boolean unswept, BooleanSupplier empty) {
        Canaries.Seal seal = canaries.seal();
        Canaries.Damage damage = canaries.inspect();
        boolean resumed = !restored && !job.predecessors().isEmpty();
        request = seal != null && (restored || resumed) ? seal.request() : "";
        sweeping = true;
        if (resumed && (seal == null || !isOfThisLine(seal))) {
            ask(healAll, "was not kept by the job that this one goes on from");
        } else if ((restored || resumed) && damage != Canaries.Damage.NONE) {
            heal(damage);
        } else if (unswept || (resumed && seal != null && (seal.sweeping() || empty.getAsBoolean()))) {
            askForTables("may hold rows that are gone, or lack some");
        }
        seal();
        if (damage != Canaries.Damage.NONE || canaries.areOutdated()) {
            replaceCanaries(damage);
        }
    }

    void inspect() {
        lost = false;
        Canaries.Damage damage = canaries.inspect();
        if (damage != Canaries.Damage.NONE) {
            heal(damage);
            seal();
        }
        if (damage != Canaries.Damage.NONE || canaries.areOutdated()) {
            replaceCanaries(damage);
        }
        if (lost && isHealing()) {
            throw new RestartableException(
                    "The map '" + mapName + "' has lost partitions, and with them what the sink knew of its tables");
        }
    }

    /** Follows the request, and notes whether the map has entries that this job alone knows to remove. */
    void advance(boolean nowSweeping) {
        sweeping = nowSweeping;
        if (isHealing() && job.nanoTime() - askAt >= 0 && job.ask(id(), request.substring(id().length() + 1))) {
            String answered = id();
            request = "";
            seal();
            job.withdraw(answered);
        }
        seal();
    }

    boolean isHealing() {
        return !request.isEmpty();
    }

    private void replaceCanaries(Canaries.Damage known) {
        canaries.replace(damage -> {
            // Damage that was known hides any that came since, but the readings for it have not begun.
            if (damage != Canaries.Damage.NONE && known == Canaries.Damage.NONE) {
                heal(damage);
                seal();
            }
        });
    }

    private void heal(Canaries.Damage damage) {
        if (damage == Canaries.Damage.MERGED) {
            askAt = job.nanoTime() + MERGE_NANOS;
            askForTables("has been written by a member that was cut off");
        } else if (job.canReadAgain() || !mayExpire) {
            lost = true;
            askForTables("has lost partitions");
        }
    }

    private void askForTables(String why) {
        collectTables.run();
        boolean all = request.endsWith(" " + healAll);
        if (!tables.isEmpty() || all) {
            // A merge can also bring back the rows of a table that an earlier job saw dropped.
            Set<SourceTable> fed = new HashSet<>(tables);
            fed.addAll(Owners.tables(target));
            ask(all ? healAll : ControlCommand.HEAL.with(SourceTable.text(fed)), why);
        }
    }

    private void ask(String text, String why) {
        if (!job.canReadAgain()) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "The map '" + mapName + "' " + why + ", and its source cannot read the tables again.",
                    "clear the map, and start the job without saved state.");
        }
        job.warn("The map '" + mapName + "' " + why + ", so its tables are read again");
        if (isHealing()) {
            job.withdraw(id());
        }
        request = UUID.randomUUID() + " " + text;
    }

    private boolean isOfThisLine(Canaries.Seal seal) {
        return seal.jobId().equals(job.jobId()) || job.predecessors().equals(Set.of(seal.jobId()));
    }

    private String id() {
        return request.substring(0, request.indexOf(' '));
    }

    private void seal() {
        canaries.seal(request, sweeping, tables);
    }
}
