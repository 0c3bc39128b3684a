package io.jetcdc.cache.internal.stage;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.store.JobStore;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cache's job says of itself at each checkpoint, in its notes.
 *
 * @param time when the checkpoint began, by the cluster's clock; every map has all that the source had read by then
 * @param behind the maps that lack something all the same, each with the reason
 *
 */
public record CacheHealth(long time, Map<String, String> behind) {
    private static final String NOTE = "cache/health";

    public static @Nullable CacheHealth read(JobStore notes) {
        byte[] note = notes.get(NOTE);
        return note == null ? null : Wire.fromBytes(note, in -> new CacheHealth(in.readLong(), Wire.readStrings(in)));
    }

    void write(JobStore notes) {
        notes.put(NOTE, Wire.toBytes(out -> {
            out.writeLong(time);
            Wire.writeStrings(out, behind);
        }));
    }
}
