package io.jetcdc.kafka.internal.message;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The header of a tombstone that stands for no deletion. A marker's tombstone repeats the marker, which so outlasts
 * compaction. On the tombstone of a row that a marker has removed, the header is empty.
 */
public final class MarkerHeader {
    private static final String KEY = "jetcdc.marker";

    public static final List<Header> SWEPT = of(new byte[0]);

    private MarkerHeader() {}

    public static List<Header> of(byte[] marker) {
        return List.of(new RecordHeader(KEY, marker));
    }

    /** Returns the header's value, or null if a message has none. */
    public static byte @Nullable [] in(ConsumerRecord<?, ?> message) {
        Header header = message.headers().lastHeader(KEY);
        return header == null ? null : header.value();
    }
}
