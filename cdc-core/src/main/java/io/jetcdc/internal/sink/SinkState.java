package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * What the map sink's processors save in a checkpoint, put together. Each part starts with its version and its kind.
 *
 * @param life how often the sink had been restored
 * @param checkpoints how many it had taken in that execution
 * @param ends of readings, which have yet to be settled
 * @param tables those that have fed the map
 * @param keyless the tables that wait for a key
 * @param marks pieces of {@link SequenceFilter}
 * @param markNotes the notes that hold more of those
 * @param version1 what version 1 saved, while that is still needed: lines of text with its version, the id in the names
 *     of its side maps, its mark in the undo log, and its open refreshes
 */
record SinkState(
        int life,
        String execution,
        long checkpoints,
        List<Cutoff> cutoffs,
        List<Cutoff> ends,
        Set<SourceTable> tables,
        Set<SourceTable> keyless,
        String version1,
        List<byte[]> marks,
        List<String> markNotes) {
    static final SinkState FRESH = ofVersion1("");

    private static final int VERSION = 2;
    private static final int LEADER = 0;
    private static final int MARKS = 1;
    private static final int NOTES = 2;

    /** Tells whether this was saved by a sink that kept canaries. */
    boolean isGuarded() {
        return life > 0;
    }

    static SinkState of(List<byte[]> parts) {
        SinkState leader = FRESH;
        List<byte[]> marks = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (byte[] part : parts) {
            if (part[0] == '1') {
                leader = ofVersion1(new String(part, UTF_8));
            } else if (part[0] != VERSION) {
                throw new CdcException(
                        CdcException.Kind.SAVED_STATE,
                        "The map sink's saved state was written by a later release of Jet CDC.",
                        "resume with that one, or start the job without saved state.");
            } else if (part[1] == MARKS) {
                marks.add(Arrays.copyOfRange(part, 2, part.length));
            } else if (part[1] == NOTES) {
                notes.addAll(Wire.fromBytes(part, SinkState::readNotes));
            } else {
                leader = Wire.fromBytes(part, SinkState::readLeader);
            }
        }
        return new SinkState(
                leader.life,
                leader.execution,
                leader.checkpoints,
                leader.cutoffs,
                leader.ends,
                leader.tables,
                leader.keyless,
                leader.version1,
                marks,
                notes);
    }

    /** Returns the leader's part. */
    byte[] encode() {
        return Wire.toBytes(out -> {
            out.write(new byte[] {VERSION, LEADER});
            Wire.writeCount(out, life);
            Wire.writeString(out, execution);
            Wire.writeLong(out, checkpoints);
            Cutoff.write(out, cutoffs);
            Cutoff.write(out, ends);
            Wire.writeString(out, SourceTable.text(tables));
            Wire.writeString(out, SourceTable.text(keyless));
            Wire.writeString(out, version1);
        });
    }

    static byte[] ofMarks(byte[] piece) {
        return ByteBuffer.allocate(2 + piece.length)
                .put(new byte[] {VERSION, MARKS})
                .put(piece)
                .array();
    }

    static byte[] ofNotes(String prefix, long first, long end) {
        return Wire.toBytes(out -> {
            out.write(new byte[] {VERSION, NOTES});
            Wire.writeString(out, prefix);
            Wire.writeLong(out, first);
            Wire.writeLong(out, end);
        });
    }

    private static SinkState ofVersion1(String text) {
        return new SinkState(0, "", 0, List.of(), List.of(), Set.of(), Set.of(), text, List.of(), List.of());
    }

    private static SinkState readLeader(DataInput in) throws IOException {
        in.skipBytes(2);
        return new SinkState(
                Wire.readCount(in),
                Wire.readString(in),
                Wire.readLong(in),
                Cutoff.read(in),
                Cutoff.read(in),
                SourceTable.parseAll(Wire.readString(in)),
                SourceTable.parseAll(Wire.readString(in)),
                Wire.readString(in),
                List.of(),
                List.of());
    }

    private static List<String> readNotes(DataInput in) throws IOException {
        in.skipBytes(2);
        String prefix = Wire.readString(in);
        return LongStream.range(Wire.readLong(in), Wire.readLong(in))
                .mapToObj(piece -> prefix + piece)
                .toList();
    }
}
