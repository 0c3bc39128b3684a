package io.jetcdc.postgres.internal.connection;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.pgtypes.PgType;
import org.jspecify.annotations.Nullable;

/** Parses a line of COPY's text format. */
public final class CopyRows {
    private CopyRows() {}

    /** Returns the line's values. Escapes are undone in place, so that a large value is not held once more. */
    public static @Nullable Object[] parse(byte[] line, PgType[] types) {
        int end = line.length - 1;
        require(end >= 0 && line[end] == '\n');
        @Nullable Object[] row = new Object[types.length];
        int at = 0;
        for (int column = 0; column < types.length; column++, at++) {
            require(at <= end);
            int start = at;
            at = plainEnd(line, at, end);
            if (line[at] == '\\' && at == start && line[at + 1] == 'N') {
                at += 2;
                require(line[at] == '\t' || at == end);
                continue;
            }
            int to = at;
            while (at < end && line[at] != '\t') {
                byte next = line[at++];
                line[to++] = next == '\\' ? unescape(line[at++]) : next;
            }
            row[column] = types[column].parse(line, start, to);
        }
        require(at == (types.length == 0 ? end : line.length));
        return row;
    }

    /** A method of its own, so that the loop over every byte is compiled long before the parsers are. */
    private static int plainEnd(byte[] line, int from, int end) {
        for (int at = from; at < end; at++) {
            byte next = line[at];
            if (next == '\t' | next == '\\') {
                return at;
            }
        }
        return end;
    }

    private static byte unescape(byte escaped) {
        return switch (escaped) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0b;
            default -> escaped;
        };
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new CdcException("The server sent a row that does not have the columns that were asked for");
        }
    }
}
