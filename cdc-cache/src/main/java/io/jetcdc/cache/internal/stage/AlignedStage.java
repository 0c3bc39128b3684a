package io.jetcdc.cache.internal.stage;

import io.jetcdc.cache.internal.plan.Delta;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;

/** A stage that takes one epoch at a time from all processors before it. Parcels of a later epoch wait. */
abstract class AlignedStage extends ViewStage {
    private final List<Queue<Parcel>> waiting = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private EpochEnd end = EpochEnd.SETTLED;

    abstract void accept(Delta delta);

    abstract void endEpoch(EpochEnd end);

    @Override
    protected void init(Context context) {
        super.init(context);
        IntStream.range(0, dispatcher().processors()).forEach(sender -> waiting.add(new ArrayDeque<>()));
    }

    @Override
    final void take(Object item) {
        Parcel parcel = (Parcel) item;
        waiting.get(parcel.sender).add(parcel);
    }

    @Override
    boolean advance() {
        for (int sender = ended.nextClearBit(0); sender < waiting.size(); sender = ended.nextClearBit(sender + 1)) {
            Parcel parcel = waiting.get(sender).poll();
            if (parcel != null) {
                open(parcel);
                return true;
            }
        }
        return false;
    }

    private void open(Parcel parcel) {
        for (Object delta : parcel.items) {
            accept((Delta) delta);
        }
        if (parcel.end != null) {
            end = end.and(parcel.end);
            ended.set(parcel.sender);
            if (ended.cardinality() == waiting.size()) {
                endEpoch(end);
                ended.clear();
                end = EpochEnd.SETTLED;
            }
        }
    }
}
