package io.jetcdc.internal.model.pgtypes;

import static io.jetcdc.internal.model.pgtypes.Scalar.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses an array's text into nested lists. */
final class ArrayText {
    private static final int MAX_DIMENSIONS = 6;

    private final byte[] bytes;
    private final int end;
    private final PgType element;
    private final char delimiter;
    private int at;

    private ArrayText(byte[] bytes, int from, int to, PgType element, char delimiter) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
        this.element = element;
        this.delimiter = delimiter;
    }

    static List<@Nullable Object> parse(byte[] bytes, int from, int to, PgType element, char delimiter) {
        ArrayText in = new ArrayText(bytes, from, to, element, delimiter);

        List<@Nullable Object> list = in.list(1);
        require(in.at == to);
        return list;
    }

    private List<@Nullable Object> list(int dimension) {
        require(dimension <= MAX_DIMENSIONS && next() == '{');
        if (peek() == '}') {
            at++;
            return List.of();
        }
        List<@Nullable Object> items = new ArrayList<>();
        byte separator;
        do {
            byte first = peek();
            items.add(first == '{' ? list(dimension + 1) : first == '"' ? quoted() : bare());
            separator = next();
        } while (separator == delimiter);
        require(separator == '}');
        return Collections.unmodifiableList(items);
    }

    private @Nullable Object bare() {
        int start = at;
        while (peek() != delimiter && peek() != '}') {
            at++;
        }
        boolean isNull = at - start == 4
                && bytes[start] == 'N'
                && bytes[start + 1] == 'U'
                && bytes[start + 2] == 'L'
                && bytes[start + 3] == 'L';
        return isNull ? null : element.parseUnchecked(bytes, start, at);
    }

    private Object quoted() {
        int start = ++at;
        int escapes = 0;
        for (byte c = next(); c != '"'; c = next()) {
            if (c == '\\') {
                escapes++;
                next();
            }
        }
        if (escapes == 0) {
            return element.parseUnchecked(bytes, start, at - 1);
        }
        byte[] plain = new byte[at - 1 - start - escapes];
        for (int i = 0, from = start; i < plain.length; i++) {
            from += bytes[from] == '\\' ? 1 : 0;
            plain[i] = bytes[from++];
        }
        return element.parseUnchecked(plain, 0, plain.length);
    }

    private byte peek() {
        require(at < end);
        return bytes[at];
    }

    private byte next() {
        require(at < end);
        return bytes[at++];
    }
}
