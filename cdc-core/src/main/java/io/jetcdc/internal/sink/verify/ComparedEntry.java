package io.jetcdc.internal.sink.verify;

import io.jetcdc.internal.runtime.hazelcast.Serialized;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A serialized entry as the map has it, or as the database says it should be. */
record ComparedEntry(boolean expected, Object key, Object value) {
    private static final int HEADER = 1 + Integer.BYTES;

    static ComparedEntry decode(byte[] bytes) {
        int keyEnd = HEADER + ByteBuffer.wrap(bytes).getInt(1);
        return new ComparedEntry(
                bytes[0] == 1,
                Serialized.of(Arrays.copyOfRange(bytes, HEADER, keyEnd)),
                Serialized.of(Arrays.copyOfRange(bytes, keyEnd, bytes.length)));
    }

    /** Encodes the entries whose keys have the given sorted hashes: side, key length, key, value. */
    @SuppressWarnings("ArrayRecordComponent") // The hashes are never changed, and projections are not compared.
    record Only(long[] hashes) implements EntryProjection<byte[]> {
        @Override
        public boolean wants(long keyHash) {
            return Arrays.binarySearch(hashes, keyHash) >= 0;
        }

        @Override
        public byte[] see(boolean expected, Object key, Object value) {
            return ByteBuffer.allocate(HEADER + Serialized.size(key) + Serialized.size(value))
                    .put((byte) (expected ? 1 : 0))
                    .putInt(Serialized.size(key))
                    .put(Serialized.bytes(key))
                    .put(Serialized.bytes(value))
                    .array();
        }
    }
}
