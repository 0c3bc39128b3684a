package io.jetcdc.internal.model.pgtypes;

import static io.jetcdc.internal.model.pgtypes.Scalar.require;

import java.util.HexFormat;
import java.util.UUID;

/** Parses the types that are written in hexadecimal. */
final class Hex {
    private Hex() {}

    static byte[] bytea(byte[] bytes, int from, int to) {
        require(to - from >= 2 && (to - from) % 2 == 0 && bytes[from] == '\\' && bytes[from + 1] == 'x');
        byte[] value = new byte[(to - from - 2) / 2];
        for (int i = 0, at = from + 2; i < value.length; i++, at += 2) {
            value[i] = (byte) (digit(bytes[at]) << 4 | digit(bytes[at + 1]));
        }
        return value;
    }

    static UUID uuid(byte[] bytes, int from, int to) {
        require(to - from == 36
                && bytes[from + 8] == '-'
                && bytes[from + 13] == '-'
                && bytes[from + 18] == '-'
                && bytes[from + 23] == '-');
        return new UUID(
                number(bytes, from, 8) << 32 | number(bytes, from + 9, 4) << 16 | number(bytes, from + 14, 4),
                number(bytes, from + 19, 4) << 48 | number(bytes, from + 24, 12));
    }

    private static long number(byte[] bytes, int from, int digits) {
        long value = 0;
        for (int i = from; i < from + digits; i++) {
            value = value << 4 | digit(bytes[i]);
        }
        return value;
    }

    private static int digit(byte character) {
        return HexFormat.fromHexDigit(character & 0xff);
    }
}
