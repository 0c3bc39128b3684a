package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.internal.model.row.SourceTable;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The sequence value of each key's newest record at this processor. It keeps a late record from undoing a newer one,
 * and tells a sweep which entries lie above a {@link Cutoff}. So a key is remembered until no older record can arrive
 * and no cutoff before it can still be announced, and beyond that for as long as such a cutoff needs it.
 *
 * <p>Keys are fingerprints. Each checkpoint ends a generation, and holds the young ones. Those that a cutoff keeps go to
 * the job's notes once each, since a reading can take many checkpoints.
 */
final class SequenceFilter {
    static final String NOTES = "marks/";

    private static final long NONE = SequenceTable.NONE;
    private static final int PAIRS_IN_A_PIECE = 1 << 16;
    private static final int MAX_KEPT = 2;

    private final SinkJob job;
    private final String prefix;
    private final int depth;
    private final Deque<Generation> young = new ArrayDeque<>();
    private final Deque<Generation> kept = new ArrayDeque<>();
    private final Map<Cutoff, Long> neededFrom = new HashMap<>();
    private long nextPiece;
    private long removedPieces;
    private long unneededPieces;

    private static final class Generation {
        final SequenceTable sequences = new SequenceTable();
        long number;
        long firstPiece;

        Generation(long number) {
            this.number = number;
        }
    }

    SequenceFilter(SinkJob job, int life) {
        this.job = job;
        this.prefix = NOTES + life + "/" + job.execution() + "/" + job.processor() + "/";
        // Under at-least-once, records from after a barrier may come before it.
        this.depth = job.guarantee() == ProcessingGuarantee.AT_LEAST_ONCE ? 3 : 2;
        young.add(new Generation(0));
    }

    /** Returns the start of the fingerprints of one table's keys. */
    static long seed(SourceTable table, long sequenceSource, int life) {
        return mix(mix(UUID.nameUUIDFromBytes(table.text().getBytes(UTF_8)).getMostSignificantBits() + sequenceSource)
                + life);
    }

    /** Mixes without collisions, since the table probes linearly and keys are often consecutive. */
    static long mix(long key) {
        long mixed = (key ^ (key >>> 32)) * 0x9E37_79B9_7F4A_7C15L;
        return mixed == NONE ? NONE + 1 : mixed;
    }

    /** Tells whether a record is to be applied. Nothing precedes sequence value 0, so it need not be remembered. */
    boolean admit(long fingerprint, long sequence) {
        for (Generation generation : young) {
            if (generation.sequences.get(fingerprint) > sequence) {
                return false;
            }
        }
        if (sequence != 0) {
            young.getLast().sequences.put(fingerprint, sequence);
        }
        return true;
    }

    /** Tells whether a key has had a record with at least a sequence value. */
    boolean reaches(long fingerprint, long sequence) {
        for (Deque<Generation> generations : List.of(kept, young)) {
            for (Generation generation : generations) {
                long newest = generation.sequences.get(fingerprint);
                if (newest != NONE && newest >= sequence) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Keeps all that is remembered now for each cutoff that is new, until it is no longer given. */
    void keepFor(List<Cutoff> cutoffs) {
        Set<Cutoff> places = cutoffs.stream().map(Cutoff::place).collect(Collectors.toSet());
        neededFrom.keySet().retainAll(places);
        places.forEach(place -> neededFrom.putIfAbsent(place, young.getFirst().number));
    }

    /** Takes in what the processors of the life before saved, for the cutoffs that were saved with it. */
    void restore(List<byte[]> pieces) {
        Generation before = new Generation(young.getFirst().number);
        for (byte[] piece : pieces) {
            for (LongBuffer pairs = ByteBuffer.wrap(piece).asLongBuffer(); pairs.hasRemaining(); ) {
                long fingerprint = pairs.get();
                before.sequences.put(fingerprint, Math.max(pairs.get(), before.sequences.get(fingerprint)));
            }
        }
        keep(before);
    }

    /** Starts a generation. Every cutoff from before the one that ends the oldest must have been given. */
    void age() {
        young.add(new Generation(young.getLast().number + 1));
        long needed =
                neededFrom.values().stream().mapToLong(Long::longValue).min().orElse(Long.MAX_VALUE);
        while (!kept.isEmpty() && kept.getFirst().number < needed) {
            kept.removeFirst();
        }
        if (young.size() > depth) {
            Generation old = young.removeFirst();
            if (old.number >= needed && old.sequences.size() > 0) {
                keep(old);
            }
        }
    }

    /** Returns what a checkpoint must hold. */
    List<byte[]> save() {
        unneededPieces = kept.isEmpty() ? nextPiece : kept.getFirst().firstPiece;
        List<byte[]> parts = new ArrayList<>();
        if (unneededPieces < nextPiece) {
            parts.add(SinkState.ofNotes(prefix, unneededPieces, nextPiece));
        }
        young.forEach(generation -> pieces(generation, piece -> parts.add(SinkState.ofMarks(piece))));
        return parts;
    }

    /** Removes the notes that the last checkpoint does without. */
    void committed() {
        while (removedPieces < unneededPieces) {
            job.remove(prefix + removedPieces++);
        }
    }

    private void keep(Generation old) {
        old.firstPiece = nextPiece;
        if (job.guarantee() != ProcessingGuarantee.NONE) {
            pieces(old, piece -> job.put(prefix + nextPiece++, piece));
        }
        if (kept.size() < MAX_KEPT) {
            kept.add(old);
            return;
        }
        Generation last = kept.getLast();
        last.number = old.number;
        old.sequences.forEach(last.sequences::put);
    }

    private static void pieces(Generation generation, Consumer<byte[]> pieces) {
        ByteBuffer piece =
                ByteBuffer.allocate(Math.min(generation.sequences.size(), PAIRS_IN_A_PIECE) * 2 * Long.BYTES);
        generation.sequences.forEach((fingerprint, sequence) -> {
            if (!piece.putLong(fingerprint).putLong(sequence).hasRemaining()) {
                pieces.accept(piece.array().clone());
                piece.clear();
            }
        });
        if (piece.position() > 0) {
            pieces.accept(Arrays.copyOf(piece.array(), piece.position()));
        }
    }
}
