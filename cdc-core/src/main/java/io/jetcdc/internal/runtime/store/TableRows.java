package io.jetcdc.internal.runtime.store;

import io.jetcdc.internal.model.codec.Wire;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a source has delivered of a table since its job last started.
 *
 * @param records rows, changes and truncations
 * @param read the rows of the table's latest reading
 * @param estimated how many that reading may have, or 0
 * @param rate that reading's rows a second
 * @param refresh whether one processor delivers all of that reading, so that the others' counts are of an earlier one
 */
public record TableRows(long records, long read, long estimated, long rate, boolean refresh) {
    public static final TableRows NONE = new TableRows(0, 0, 0, 0, false);

    /** Returns the time until the reading ends, or null if nothing tells. */
    public @Nullable Duration timeLeft() {
        return rate == 0 || read >= estimated ? null : Duration.ofSeconds((estimated - read + rate - 1) / rate);
    }

    /** Adds another processor's share. */
    TableRows plus(TableRows other) {
        if (refresh || other.refresh) {
            TableRows latest = refresh ? this : other;
            return new TableRows(records + other.records, latest.read, latest.estimated, latest.rate, true);
        }
        return new TableRows(
                records + other.records,
                read + other.read,
                estimated + other.estimated,
                remainingRate() + other.remainingRate(),
                false);
    }

    private long remainingRate() {
        return read < estimated ? rate : 0;
    }

    void write(DataOutput out) throws IOException {
        Wire.writeLong(out, records);
        Wire.writeLong(out, read);
        Wire.writeLong(out, estimated);
        Wire.writeLong(out, rate);
        out.writeBoolean(refresh);
    }

    static TableRows read(DataInput in) throws IOException {
        return new TableRows(
                Wire.readLong(in), Wire.readLong(in), Wire.readLong(in), Wire.readLong(in), in.readBoolean());
    }
}
