package io.jetcdc.cache.internal.stage;

import io.jetcdc.cache.internal.plan.Delta;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.cache.internal.spec.ViewSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The last stage. It gathers the entries of each view, and lets them go at the end of an epoch that holds none of its tables. */
abstract class EntryStage extends AlignedStage {
    /** Stands for the JSON of an entry that is to be removed. */
    static final String GONE = "";

    final ViewJob job;
    private final List<Gathered> views = new ArrayList<>();

    private static final class Gathered {
        final Set<String> tables;
        final List<ViewMap> maps;
        Map<Object, String> open = new LinkedHashMap<>();
        Map<Object, String> held = new LinkedHashMap<>();

        Gathered(Set<String> tables, List<ViewMap> maps) {
            this.tables = tables;
            this.maps = maps;
        }
    }

    EntryStage(ViewJob job) {
        this.job = job;
    }

    /** Takes over entries that belong to one state of the database; the first time, all of this processor's. */
    abstract void release(ViewMap map, Map<Object, String> entries);

    /** Returns the entries of both, which may be either of them. */
    static Map<Object, String> merge(Map<Object, String> earlier, Map<Object, String> later) {
        if (earlier.isEmpty()) {
            return later;
        }
        earlier.putAll(later);
        return earlier;
    }

    @Override
    protected void init(Context context) {
        super.init(context);
        for (ViewSpec view : job.spec().views()) {
            List<ViewMap> maps = job.spec().mapsOf(view).stream()
                    .map(name -> new ViewMap(context, view, name, job.spec().keepsRejects()))
                    .toList();
            views.add(new Gathered(view.tables(), maps));
        }
    }

    final Stream<ViewMap> maps() {
        return views.stream().flatMap(view -> view.maps.stream());
    }

    /** As in a join, a new version wins over a removal in the same epoch. */
    @Override
    final void accept(Delta delta) {
        Map<Object, String> open = views.get(ViewPlan.stepOf(delta.input)).open;
        if (delta.json == null) {
            open.putIfAbsent(delta.key, GONE);
        } else {
            open.put(delta.key, delta.json);
        }
    }

    @Override
    void endEpoch(EpochEnd end) {
        for (Gathered view : views) {
            view.held = merge(view.held, view.open);
            view.open = new LinkedHashMap<>();
            if (Collections.disjoint(view.tables, end.held())) {
                for (int i = view.maps.size() - 1; i >= 0; i--) {
                    release(view.maps.get(i), i == 0 ? view.held : new LinkedHashMap<>(view.held));
                }
                view.held = new LinkedHashMap<>();
            }
        }
    }
}
