package io.jetcdc.internal.sink;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The leader's record of truncations and readings, from their first marker until every processor has swept. Markers can
 * overtake each other and their rows, so the end of a reading counts only at a checkpoint after it.
 */
final class Cutoffs {
    private final int life;
    private final List<Cutoff> open = new ArrayList<>();
    private final List<End> ends = new ArrayList<>();
    private final List<Sweep> sweeps = new ArrayList<>();
    private final List<Sweep> finished = new ArrayList<>();
    private long received;
    private long lastSweep;
    private boolean changed = true;

    private record End(Cutoff place, long receipt, long arrivedAt) {}

    /** {@code at} is when it finished, once it has. */
    private record Sweep(Cutoff cutoff, long receipt, long at) {}

    /** Takes what was saved in the life before, and the time. */
    Cutoffs(int life, List<Cutoff> restored, List<Cutoff> restoredEnds, long now) {
        this.life = life;
        restoredEnds.forEach(place -> ends.add(new End(place, ++received, now)));
        for (Cutoff cutoff : restored) {
            if (cutoff.sweep() == 0) {
                open.add(cutoff);
            } else {
                sweeps.add(new Sweep(cutoff.swept(++lastSweep, 0), ++received, 0));
            }
        }
    }

    /** Takes a marker, and the time in the units of {@link #settle}. */
    void accept(ChangeRecord marker, long now) {
        boolean truncation = marker.operation() == Operation.TRUNCATE;
        Cutoff place = new Cutoff(
                Routing.tableOf(marker), marker.sequenceSource(), life, marker.sequenceValue(), !truncation, 0, 0);
        if (truncation) {
            sweeps.add(new Sweep(place.swept(++lastSweep, 0), ++received, 0));
        } else if (marker.operation() == Operation.SYNC_BEGIN) {
            open.add(place);
        } else {
            ends.add(new End(place, ++received, now));
        }
        changed = true;
    }

    /**
     * Ends the readings whose end arrived up to a time, by which all that came before it has arrived too.
     *
     * @param checkpoints how many a processor must have taken for that to hold there too
     */
    void settle(long upTo, long checkpoints) {
        for (End end : ends.stream()
                .filter(end -> end.arrivedAt <= upTo)
                .sorted(Comparator.comparing(End::place, Cutoff.ORDER))
                .toList()) {
            ends.remove(end);
            beginningOf(end)
                    .ifPresent(begun -> sweeps.add(new Sweep(begun.swept(++lastSweep, checkpoints), end.receipt, 0)));
            // Earlier beginnings were given up, and have no end of their own.
            open.removeIf(begun -> precedes(begun, end));
            changed = true;
        }
    }

    /** Notes that every processor has done the sweeps up to a number. */
    void finish(long sweep, long now) {
        sweeps.stream()
                .filter(each -> each.cutoff.sweep() <= sweep)
                .forEach(each -> finished.add(new Sweep(each.cutoff, each.receipt, now)));
        sweeps.removeIf(each -> each.cutoff.sweep() <= sweep);
    }

    /** Lets the processors forget the sweeps that finished up to a time, which no restart and no late record may need. */
    void forget(long upTo) {
        changed |= finished.removeIf(each -> each.at <= upTo);
    }

    /** Drops the readings that will never end, since the input has. */
    void abandon() {
        changed |= !open.isEmpty();
        open.clear();
    }

    /** Returns the readings that have begun, and the sweeps that are not finished. */
    List<Cutoff> saved() {
        return Stream.concat(open.stream(), sweeps.stream().map(Sweep::cutoff)).toList();
    }

    /** Returns the ends that are not settled. Under at-least-once nothing tells whether a restart will bring them again. */
    List<Cutoff> savedEnds() {
        return ends.stream().map(End::place).toList();
    }

    /** Returns what the processors must know. */
    List<Cutoff> published() {
        changed = false;
        return Stream.concat(saved().stream(), finished.stream().map(Sweep::cutoff))
                .toList();
    }

    boolean hasChanged() {
        return changed;
    }

    boolean isSweeping() {
        return !sweeps.isEmpty();
    }

    boolean isIdle() {
        return open.isEmpty() && ends.isEmpty() && sweeps.isEmpty();
    }

    long received() {
        return received;
    }

    /** Returns how many of the first truncations and ends have been dealt with. */
    long swept() {
        return LongStream.concat(
                                ends.stream().mapToLong(End::receipt),
                                sweeps.stream().mapToLong(Sweep::receipt))
                        .min()
                        .orElse(received + 1)
                - 1;
    }

    private Optional<Cutoff> beginningOf(End end) {
        return open.stream()
                .filter(begun -> precedes(begun, end) && begun.sequenceSource() == end.place.sequenceSource())
                .max(Cutoff.ORDER);
    }

    private static boolean precedes(Cutoff begun, End end) {
        return begun.table().equals(end.place.table()) && Cutoff.ORDER.compare(begun, end.place) <= 0;
    }
}
