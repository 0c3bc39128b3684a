package io.jetcdc.cache.internal.stage;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Watermark;
import io.jetcdc.CdcException;
import io.jetcdc.cache.internal.plan.Delta;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.internal.runtime.store.JobStore;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the stages share: they work a little at a time, and finish all that they have taken before a checkpoint. */
abstract class ViewStage extends AbstractProcessor {
    private @Nullable Context context;
    private @Nullable Dispatcher dispatcher;

    /** Takes an item of the inbox. */
    abstract void take(Object item);

    /** Does a little of the work that items have brought, and tells whether there was any. */
    abstract boolean advance();

    @Override
    public final boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        this.context = context;
        this.dispatcher = new Dispatcher(context);
    }

    @Override
    public final void process(int ordinal, Inbox inbox) {
        guarded(() -> {
            while (catchUp() && !inbox.isEmpty()) {
                take(Objects.requireNonNull(inbox.poll()));
            }
            return true;
        });
    }

    @Override
    public boolean tryProcess() {
        return guarded(this::catchUp);
    }

    @Override
    public final boolean tryProcessWatermark(Watermark watermark) {
        return true;
    }

    @Override
    public boolean saveToSnapshot() {
        return finish();
    }

    @Override
    public boolean complete() {
        return finish();
    }

    final Context context() {
        return Objects.requireNonNull(context);
    }

    final Dispatcher dispatcher() {
        return Objects.requireNonNull(dispatcher);
    }

    final void send(ViewPlan plan, Delta delta) {
        Dispatcher to = dispatcher();
        boolean entry = to.processors() > 1 && plan.levelOf(delta) > plan.levels();
        to.send(entry ? to.ownerOfEntry(delta.key) : to.ownerOf(delta.key), delta, delta.heapBytes());
    }

    /** Runs work whose failure the job's notes should tell. */
    final boolean guarded(BooleanSupplier work) {
        try {
            return work.getAsBoolean();
        } catch (CdcException e) {
            throw JobStore.of(context()).failed(e);
        }
    }

    private boolean finish() {
        if (!guarded(this::catchUp)) {
            return false;
        }
        dispatcher().flush();
        return dispatcher().drainTo(this::tryEmit);
    }

    private boolean catchUp() {
        while (dispatcher().drainTo(this::tryEmit)) {
            if (!advance()) {
                return true;
            }
        }
        return false;
    }
}
