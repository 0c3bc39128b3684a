package io.jetcdc.internal.runtime.source;

import io.jetcdc.internal.spi.SavedState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Items on their way from the capture's thread to the processor, with what holds after the last of them. */
final class Batch<T> {
    static final long NO_WATERMARK = Long.MIN_VALUE;

    final List<T> items = new ArrayList<>();
    long[] timestamps = new long[8];
    long bytes;
    long watermark = NO_WATERMARK;
    boolean idle;
    SavedState state = SavedState.NONE;

    void add(T item, long timestamp, long heapBytes) {
        if (items.size() == timestamps.length) {
            timestamps = Arrays.copyOf(timestamps, timestamps.length * 8);
        }
        timestamps[items.size()] = timestamp;
        items.add(item);
        bytes += heapBytes;
        idle = false;
    }
}
