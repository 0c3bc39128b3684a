package io.jetcdc.cache.internal.stage;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import io.jetcdc.cache.internal.plan.Delta;
import io.jetcdc.internal.model.record.RecordCodec;
import io.jetcdc.internal.model.record.RowChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records or deltas on their way from one processor to another, and perhaps the end of their epoch. It is never stored. */
public final class Parcel implements DataSerializable {
    /** A key that Jet partitions to the receiver. */
    int route;

    int sender;
    List<Object> items = new ArrayList<>();

    @Nullable
    EpochEnd end;

    long bytes;

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        out.writeInt(route);
        out.writeInt(sender);
        out.writeInt(items.size());
        for (Object item : items) {
            out.writeBoolean(item instanceof Delta);
            if (item instanceof Delta delta) {
                delta.write(out);
            } else {
                RecordCodec.writeChange(out, (RowChange) item);
            }
        }
        out.writeBoolean(end != null);
        if (end != null) {
            out.writeStringArray(end.held().toArray(String[]::new));
            out.writeStringArray(end.unread().toArray(String[]::new));
        }
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        route = in.readInt();
        sender = in.readInt();
        for (int left = in.readInt(); left > 0; left--) {
            items.add(in.readBoolean() ? Delta.read(in) : RecordCodec.readChange(in));
        }
        end = in.readBoolean() ? new EpochEnd(Set.of(in.readStringArray()), Set.of(in.readStringArray())) : null;
    }
}
