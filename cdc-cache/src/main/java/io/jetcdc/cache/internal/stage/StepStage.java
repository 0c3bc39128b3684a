package io.jetcdc.cache.internal.stage;

import io.jetcdc.cache.internal.plan.Delta;
import io.jetcdc.cache.internal.plan.ViewOperator;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.cache.internal.spec.CacheSpec;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the joins and aggregates of one level, and passes on what is meant for a later one. */
final class StepStage extends AlignedStage {
    private final ViewPlan plan;
    private final int level;
    private final Consumer<Delta> out;
    private final Queue<ViewOperator> due = new ArrayDeque<>();
    private @Nullable ViewOperator[] operators = {};
    private Iterator<Delta> results = Collections.emptyIterator();
    private @Nullable EpochEnd ending;

    StepStage(CacheSpec spec, int level) {
        ViewPlan steps = new ViewPlan(spec.views());
        this.plan = steps;
        this.level = level;
        this.out = delta -> send(steps, delta);
    }

    @Override
    protected void init(Context context) {
        super.init(context);
        operators = plan.operators(
                level, key -> dispatcher().ownerOf(key) == dispatcher().self());
    }

    @Override
    void accept(Delta delta) {
        ViewOperator operator = operators[ViewPlan.stepOf(delta.input)];
        if (operator == null) {
            out.accept(delta);
        } else {
            operator.accept(delta, out);
        }
    }

    @Override
    void endEpoch(EpochEnd end) {
        ending = end;
        Stream.of(operators).filter(Objects::nonNull).forEach(due::add);
    }

    @Override
    boolean advance() {
        if (ending == null) {
            return super.advance();
        } else if (results.hasNext()) {
            out.accept(results.next());
        } else if (!due.isEmpty()) {
            results = due.remove().endEpoch();
        } else {
            dispatcher().endEpoch(ending);
            ending = null;
        }
        return true;
    }
}
