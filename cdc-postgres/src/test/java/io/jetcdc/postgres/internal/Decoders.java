package io.jetcdc.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.connection.CopyRows;
import io.jetcdc.postgres.internal.pgoutput.ChangeDecoder;
import io.jetcdc.postgres.internal.pgoutput.Lookups;
import io.jetcdc.postgres.internal.pgoutput.PgOutputMessage;
import io.jetcdc.postgres.internal.pgoutput.RowReader;
import io.jetcdc.postgres.internal.position.PositionFormat;
import io.jetcdc.postgres.internal.position.PositionFormatTest;
import io.jetcdc.postgres.internal.position.WalPosition;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every decoder of ours behind one function of bytes, whose first chooses it, with a sound input for each. */
final class Decoders {
    private static final int TABLE = PositionFormatTest.TABLE;
    private static final int LOG = 0;
    private static final int COPY = 1;
    private static final int POSITION = 2;
    private static final Map<Integer, String> VALUES = new LinkedHashMap<>();
    private static final PgType[] TYPES;

    static {
        VALUES.put(16, "t");
        VALUES.put(17, "\\x00ff");
        VALUES.put(20, "-9223372036854775808");
        VALUES.put(23, "42");
        VALUES.put(25, "größe");
        VALUES.put(700, "1.5e-07");
        VALUES.put(701, "-0.125");
        VALUES.put(790, "-$1,234.50");
        VALUES.put(1082, "0044-03-15 BC");
        VALUES.put(1083, "23:59:59.999999");
        VALUES.put(1114, "-infinity");
        VALUES.put(1184, "1850-01-01 00:00:00.5+00:53:28");
        VALUES.put(1266, "00:15:00-05:45");
        VALUES.put(1700, "12345678901234567890.001");
        VALUES.put(2950, "00000000-0000-4000-8000-00000000abcd");
        VALUES.put(1009, "{{\"a\\\"\",NULL},{b,\"\"}}");
        VALUES.put(1115, "{\"2025-03-30 02:30:00\"}");
        TYPES = VALUES.keySet().stream().map(oid -> PgTypes.of(oid, -1)).toArray(PgType[]::new);
    }

    private Decoders() {}

    static List<byte[]> soundInputs() {
        List<byte[]> inputs = new ArrayList<>();
        inputs.add(bytes((byte) LOG, log()));
        inputs.add(bytes(
                (byte) COPY, (String.join("\t", VALUES.values()).replace("\\", "\\\\") + "\n").getBytes(UTF_8)));
        inputs.add(bytes((byte) POSITION, PositionFormat.encode(PositionFormatTest.POSITION)));
        VALUES.values().forEach(text -> inputs.add(bytes((byte) inputs.size(), text.getBytes(UTF_8))));
        return inputs;
    }

    static Object decode(byte[] input) {
        int choice = (input[0] & 0xff) % (POSITION + 1 + TYPES.length);
        byte[] rest = Arrays.copyOfRange(input, 1, input.length);
        return switch (choice) {
            case LOG -> decodeLog(rest);
            case COPY -> CopyRows.parse(rest, TYPES);
            case POSITION -> PositionFormat.decode(rest);
            default -> TYPES[choice - POSITION - 1].parse(rest, 0, rest.length);
        };
    }

    /** Returns the names of the listener's calls. Each message starts with its length, and a length of 0 ends them. */
    @SuppressWarnings("unchecked")
    private static List<String> decodeLog(byte[] bytes) {
        PgOutputMessage stream = new PgOutputMessage(bytes);
        List<String> calls = new ArrayList<>();
        LogListener<WalPosition> listener = (LogListener<WalPosition>) Proxy.newProxyInstance(
                Decoders.class.getClassLoader(),
                new Class<?>[] {LogListener.class},
                (self, method, arguments) -> calls.add(method.getName()));
        ChangeDecoder decoder = new ChangeDecoder(
                PositionFormatTest.POSITION.withStartTime(null),
                new TableFilter(NameFilter.ALL, NameFilter.ALL, NameFilter.ALL),
                new NoServer());
        for (int length = stream.int8() & 0xff; length > 0; length = stream.int8() & 0xff) {
            int from = stream.skip(length);
            PgOutputMessage message = new PgOutputMessage(Arrays.copyOfRange(bytes, from, from + length));
            decoder.decode(message.int8(), message, listener);
        }
        return calls;
    }

    private static byte[] log() {
        byte[] row = bytes((short) 2, 't', 1, '7', 't', 6, "{1.50}".getBytes(UTF_8));
        byte[] key = bytes((short) 2, 't', 1, '7', 'n');
        byte[] columns = bytes('d', (short) 2, (byte) 1, "id", 20, -1, (byte) 0, "prices", 1231, -1);
        return bytes(
                message('B', 1L << 40, 0L, 750),
                message('O', 0L, "origin"),
                message('Y', 16_500, "public", "mood"),
                message('M', (byte) 1, 0L, "jetcdc.request", 1, 'r'),
                message('R', TABLE, "public", "größe", columns),
                message('R', 16_390, "public", "part", columns),
                message('I', TABLE, 'N', row),
                message('U', TABLE, 'K', key, 'N', (short) 2, 't', 1, '8', 'u'),
                message('D', TABLE, 'O', row),
                message('T', 1, (byte) 0, TABLE),
                message('C', (byte) 0, 1L << 40, 1L << 41, 0L),
                (byte) 0);
    }

    private static byte[] message(Object... parts) {
        byte[] body = bytes(parts);
        return bytes((byte) body.length, body);
    }

    private static byte[] bytes(Object... parts) {
        ByteBuffer out = ByteBuffer.allocate(1024);
        for (Object part : parts) {
            if (part instanceof Character letter) {
                out.put((byte) letter.charValue());
            } else if (part instanceof Byte number) {
                out.put(number);
            } else if (part instanceof Short number) {
                out.putShort(number);
            } else if (part instanceof Integer number) {
                out.putInt(number);
            } else if (part instanceof Long number) {
                out.putLong(number);
            } else {
                out.put(part instanceof String name ? (name + "\0").getBytes(UTF_8) : (byte[]) part);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static final class NoServer implements Lookups {
        @Override
        public PgType type(int oid, int modifier, Map.Entry<String, String> loggedName) {
            return PgTypes.of(oid, modifier);
        }

        @Override
        public Map<String, Integer> columnNumbers(int table) {
            return Map.of();
        }

        @Override
        public Formula formula(int table, List<RowLayout.Field> columns) {
            return null;
        }

        @Override
        public boolean complete(RowReader table, Object[] row, int xid, long commitLsn) {
            return false;
        }
    }
}
