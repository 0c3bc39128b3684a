package io.jetcdc.kafka.internal.avro;

import io.jetcdc.ParsingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;

/** Confluent's wire format: a zero byte, the id of the schema, and Avro's binary encoding. */
public final class AvroFrame {
    private static final int HEADER_BYTES = 5;

    private AvroFrame() {}

    public static boolean isOne(byte[] message) {
        return message.length >= HEADER_BYTES && message[0] == 0;
    }

    public static byte[] header(int schemaId) {
        return ByteBuffer.allocate(HEADER_BYTES).put((byte) 0).putInt(schemaId).array();
    }

    public static int schemaId(byte[] message) {
        return ByteBuffer.wrap(message).getInt(1);
    }

    /** Returns what {@code reader} makes of the encoding, or throws {@link ParsingException}. */
    public static <T> T read(byte[] message, Reader<T> reader) {
        try {
            return reader.read(
                    DecoderFactory.get().binaryDecoder(message, HEADER_BYTES, message.length - HEADER_BYTES, null));
        } catch (IOException
                | AvroRuntimeException
                | DateTimeException
                | IllegalArgumentException
                | UnsupportedOperationException
                | IndexOutOfBoundsException e) {
            throw new ParsingException("it does not fit the Avro schema " + schemaId(message) + ": " + e, e);
        }
    }

    /** Reads a binary encoding. */
    public interface Reader<T> {
        T read(Decoder in) throws IOException;
    }
}
