package io.jetcdc.testkit.yugabyte;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A protobuf message without a schema: fields by number, in the order they were added. */
public final class Message {
    private static final int VARINT = 0;
    private static final int FIXED64 = 1;
    private static final int BYTES = 2;
    private static final int FIXED32 = 5;

    private final List<Field> fields = new ArrayList<>();

    private record Field(int number, int type, Object value) {}

    /** Reads a request, which has only varints and bytes. */
    public static Message parse(byte[] bytes) {
        Message message = new Message();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        while (in.hasRemaining()) {
            int tag = (int) readVarint(in);
            switch (tag & 7) {
                case VARINT -> message.number(tag >>> 3, readVarint(in));
                case BYTES -> message.bytes(tag >>> 3, readSized(in));
                default -> throw new IllegalArgumentException("Field " + (tag >>> 3) + " has wire type " + (tag & 7));
            }
        }
        return message;
    }

    public Message number(int field, long value) {
        return add(field, VARINT, value);
    }

    public Message flag(int field, boolean value) {
        return number(field, value ? 1 : 0);
    }

    public Message fixed64(int field, long bits) {
        return add(field, FIXED64, bits);
    }

    public Message fixed32(int field, int bits) {
        return add(field, FIXED32, (long) bits);
    }

    public Message bytes(int field, byte[] value) {
        return add(field, BYTES, value);
    }

    public Message text(int field, String value) {
        return bytes(field, value.getBytes(UTF_8));
    }

    public Message message(int field, Message value) {
        return bytes(field, value.toBytes());
    }

    public boolean has(int field) {
        return fields.stream().anyMatch(candidate -> candidate.number == field);
    }

    public long numberOr(int field, long otherwise) {
        return (Long) get(field, otherwise);
    }

    public String text(int field) {
        return new String((byte[]) get(field, new byte[0]), UTF_8);
    }

    public Message message(int field) {
        return parse((byte[]) get(field, new byte[0]));
    }

    /** Returns this message, or throws if it lacks a required field. */
    public Message require(int... required) {
        for (int field : required) {
            if (!has(field)) {
                throw new IllegalArgumentException("The required field " + field + " is missing");
            }
        }
        return this;
    }

    public byte[] toBytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Field field : fields) {
            writeVarint(out, (long) field.number << 3 | field.type);
            switch (field.type) {
                case VARINT -> writeVarint(out, (Long) field.value);
                case BYTES -> writeSized(out, (byte[]) field.value);
                default -> {
                    for (int i = 0; i < (field.type == FIXED64 ? 8 : 4); i++) {
                        out.write((int) ((Long) field.value >>> 8 * i));
                    }
                }
            }
        }
        return out.toByteArray();
    }

    static byte[] readSized(ByteBuffer in) {
        byte[] value = new byte[Math.toIntExact(readVarint(in))];
        in.get(value);
        return value;
    }

    static void writeSized(ByteArrayOutputStream out, byte[] value) {
        writeVarint(out, value.length);
        out.writeBytes(value);
    }

    private Message add(int field, int type, Object value) {
        fields.add(new Field(field, type, value));
        return this;
    }

    private Object get(int field, Object otherwise) {
        Object value = otherwise;
        for (Field candidate : fields) {
            value = candidate.number == field ? candidate.value : value;
        }
        return value;
    }

    private static long readVarint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    private static void writeVarint(ByteArrayOutputStream out, long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.write((int) rest & 0x7F | 0x80);
        }
        out.write((int) rest);
    }
}
