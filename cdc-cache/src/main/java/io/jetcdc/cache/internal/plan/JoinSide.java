package io.jetcdc.cache.internal.plan;

import static io.jetcdc.internal.transform.state.PackedMap.NONE;

import io.jetcdc.internal.model.codec.ByteSink;
import io.jetcdc.internal.model.codec.ByteSource;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.transform.state.PackedMap;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows on one side of a join. The rows with one key, a <i>match</i>, form a linked list, so one of them changes at
 * the same cost however many they are. Matches and rows are known by small numbers, and {@link PackedMap#NONE} is none.
 */
final class JoinSide {
    private final PackedMap rows = new PackedMap();
    private final ByteSink scratch = new ByteSink();
    private final ByteSource source = new ByteSource(new byte[0]);
    private final DataInput in = new DataInputStream(source);
    private int[] firstOfMatch = {};
    private int[] next = {};
    private int[] previous = {};

    /** The parts of a {@link Delta} that a join needs again. */
    @SuppressWarnings("ArrayRecordComponent") // The values are never changed, and rows are not compared.
    record Row(Object id, @Nullable Object[] values, String json) {}

    int find(int match, Object id) {
        return rows.find(keyOf(match, id));
    }

    int first(int match) {
        return match < firstOfMatch.length ? firstOfMatch[match] : NONE;
    }

    int next(int row) {
        return next[row];
    }

    int matchOf(int row) {
        return ByteBuffer.wrap(rows.key(row)).getInt();
    }

    Row get(int row) {
        try {
            source.restart(rows.key(row));
            in.readInt();
            Object id = Objects.requireNonNull(ValueCodec.read(in));
            source.restart(rows.value(row));
            return new Row(id, Delta.readValues(in), Wire.readString(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a row's values without the work of decoding its JSON. */
    @Nullable
    Object[] valuesOf(int row) {
        try {
            source.restart(rows.value(row));
            return Delta.readValues(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int add(int match, Delta delta) {
        int row = rows.add(keyOf(match, delta.id), valueOf(delta));
        firstOfMatch = reaching(firstOfMatch, match);
        next = reaching(next, row);
        previous = reaching(previous, row);
        next[row] = firstOfMatch[match];
        previous[row] = NONE;
        if (next[row] != NONE) {
            previous[next[row]] = row;
        }
        firstOfMatch[match] = row;
        return row;
    }

    void set(int row, Delta delta) {
        rows.setValue(row, valueOf(delta));
    }

    void remove(int match, int row) {
        rows.remove(row);
        if (previous[row] == NONE) {
            firstOfMatch[match] = next[row];
        } else {
            next[previous[row]] = next[row];
        }
        if (next[row] != NONE) {
            previous[next[row]] = previous[row];
        }
    }

    private byte[] keyOf(int match, Object id) {
        return scratch.append(out -> {
                    out.writeInt(match);
                    ValueCodec.write(out, id);
                })
                .take();
    }

    private byte[] valueOf(Delta delta) {
        return scratch.append(out -> {
                    delta.writeValues(out);
                    Wire.writeString(out, Objects.requireNonNull(delta.json));
                })
                .take();
    }

    private static int[] reaching(int[] numbers, int index) {
        if (index < numbers.length) {
            return numbers;
        }
        int[] longer = Arrays.copyOf(numbers, index + index / 2 + 4);
        Arrays.fill(longer, numbers.length, longer.length, NONE);
        return longer;
    }
}
