package io.jetcdc.cache.internal.stage;

import com.hazelcast.jet.core.Processor;
import io.jetcdc.cache.internal.plan.ServerCatalog;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.cache.internal.spec.TableSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.SinkProgress;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.spi.ControlCommand;
import io.jetcdc.internal.spi.Reconnects;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** Has the tables read that the views lack, checks views after DDL, and tells those who wait or ask how far the maps are. */
final class CacheMonitor {
    private static final String REQUEST = "views/";

    private final Processor.Context context;
    private final ViewJob job;
    private final ViewPlan plan;
    private final JobStore notes;
    private final String execution;
    private final Set<String> asked = new HashSet<>();
    private final Set<String> unanswered = new HashSet<>();
    private final Set<String> loaded = new HashSet<>();
    private Set<String> held;
    private Map<String, String> behind = Map.of();
    private long checkpointAt;

    CacheMonitor(Processor.Context context, ViewJob job) {
        this.context = context;
        this.job = job;
        this.plan = new ViewPlan(job.spec().views());
        this.notes = JobStore.of(context);
        this.execution = Long.toHexString(context.executionId());
        this.held = job.spec().allTables();
        job.prepareMaps(context.hazelcastInstance());
        job.spec().maps().forEach(map -> CacheRegistry.claim(context.hazelcastInstance(), map, notes.jobId()));
        notes.requests().keySet().stream().filter(id -> id.startsWith(REQUEST)).forEach(notes::withdraw);
        report();
    }

    /** Takes the end of an epoch, before its entries are written. */
    void follow(EpochEnd end) {
        for (String table : end.unread()) {
            if (asked.add(table)) {
                String id = REQUEST + UUID.randomUUID();
                notes.post(id, ControlCommand.HEAL.with(ControlCommand.ALL_TABLES + table));
                unanswered.add(id);
            }
        }
        if (!end.held().equals(held)) {
            List<ViewSpec> released = plan.views().stream()
                    .filter(view -> !Collections.disjoint(view.tables(), held)
                            && Collections.disjoint(view.tables(), end.held()))
                    .toList();
            check(released);
            held = end.held();
            report();
        }
    }

    void checkpoint() {
        checkpointAt = notes.clusterTime();
        unanswered.removeIf(id -> {
            boolean answered = notes.answer(job.capture().settings().source().name(), id) != null;
            if (answered) {
                notes.withdraw(id);
            }
            return answered;
        });
        behind = new TreeMap<>();
        plan.views().forEach(view -> job.spec().mapsOf(view).forEach(map -> note(map, waitsFor(view.tables()))));
        Map<String, SinkProgress> sinks = job.spec().tables().isEmpty() ? Map.of() : notes.sinks();
        for (TableSpec table : job.spec().tables()) {
            for (String map : job.spec().mapsOf(table)) {
                SinkProgress sink = sinks.get(MapSink.nameOf(map));
                note(map, sink == null || !sink.execution().equals(execution) ? "It is starting." : sink.waitsFor());
                note(
                        map,
                        sink != null && sink.swept() < sink.received() ? "Rows that are gone are being removed." : "");
                note(map, waitsFor(Set.of(table.table())));
            }
        }
    }

    void committed() {
        Set<String> whole = new HashSet<>(job.spec().maps());
        whole.removeAll(behind.keySet());
        if (loaded.addAll(whole) && job.isRegistered()) {
            new CacheRegistry(context.hazelcastInstance(), job.spec().name()).markLoaded(whole);
        }
        new CacheHealth(checkpointAt, behind).write(notes);
    }

    private void note(String map, String reason) {
        if (!reason.isEmpty()) {
            behind.put(map, reason);
        }
    }

    private String waitsFor(Set<String> tables) {
        List<String> lacking = tables.stream().filter(held::contains).sorted().toList();
        return lacking.isEmpty()
                ? ""
                : "It waits until " + String.join(", ", lacking)
                        + " can be read to the end, with a primary key, and the log has caught up.";
    }

    private void report() {
        String reasons = plan.views().stream()
                .filter(view -> !waitsFor(view.tables()).isEmpty())
                .map(view -> "The view '" + view.name() + "' is held. " + waitsFor(view.tables()))
                .collect(Collectors.joining(" "));
        notes.report(context.vertexName(), new SinkProgress(execution, 0, 0, reasons));
    }

    /** Rows alone do not show that the two sides of a join have drifted apart. */
    private void check(List<ViewSpec> views) {
        try (ServerCatalog catalog = new ServerCatalog(job.capture(), new Reconnects(context.logger()))) {
            for (ViewSpec view : views) {
                Map<String, TableSchema> schemas = catalog.describe(view.tables()::contains);
                schemas.values().removeIf(schema -> schema.keySize() == 0);
                plan.check(view, schemas::get, catalog);
            }
        }
    }
}
