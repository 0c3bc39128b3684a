package io.jetcdc.cache.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcVerifier;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Verification;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.cache.internal.spec.Rejects;
import io.jetcdc.cache.internal.spec.TableSpec;
import io.jetcdc.cache.internal.stage.CompareStage;
import io.jetcdc.cache.internal.stage.ViewJob;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.sink.TouchedKeys;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/**
 * Compares a cache's maps with the database. Views are worked out anew from a snapshot, by a batch job with the same stages.
 * An entry that the cache writes meanwhile is excused, as its rows were changing under that snapshot.
 */
public record CacheVerifier(HazelcastInstance instance, Job job, ViewJob views, SupplierEx<JobConfig> jobConfigs) {

    public Map<String, Verification> verify(Deadline deadline) throws InterruptedException, TimeoutException {
        Map<String, Verification> results = new TreeMap<>();
        CacheSpec spec = views.spec();
        for (TableSpec table : spec.tables()) {
            results.put(
                    table.map(), verify(table, table.map(), table.keys(), table.values(spec.keepsRejects()), deadline));
            if (spec.mapsOf(table).size() > 1) {
                String rejects = Rejects.mapOf(table.map());
                results.put(rejects, verify(table, rejects, EntryKeys::of, table.rejects(), deadline));
            }
        }
        if (!spec.views().isEmpty()) {
            verifyViews(results, deadline);
        }
        return Collections.unmodifiableMap(results);
    }

    /** Has all tables read again, and then the views' maps corrected, which each start of the job does. */
    public void repair(Deadline deadline) throws InterruptedException, TimeoutException {
        CdcControl control = CdcControl.of(instance, job);
        control.refresh(".*", deadline.left());
        if (!views.spec().views().isEmpty()) {
            job.restart();
        }
        control.awaitCaughtUp(deadline.left());
    }

    private Verification verify(
            TableSpec table,
            String map,
            FunctionEx<ChangeRecord, ?> keyFn,
            FunctionEx<ChangeRecord, ?> valueFn,
            Deadline deadline)
            throws InterruptedException, TimeoutException {
        return CdcVerifier.of(CacheSources.sourceOf(views.capture()), map, keyFn, valueFn)
                .setTables(Names.pattern(table.table()))
                .setJobConfig(this::batchConfig)
                .verify(instance, job, deadline.left());
    }

    private void verifyViews(Map<String, Verification> results, Deadline deadline)
            throws InterruptedException, TimeoutException {
        JobStore notes = new JobStore(instance, job.getId());
        Duration lifetime =
                Collections.min(List.of(deadline.left(), Duration.ofDays(7))).plusMinutes(1);
        Map<String, TouchedKeys.Request> watches = new HashMap<>();
        try {
            views.spec().views().stream()
                    .flatMap(view -> views.spec().mapsOf(view).stream())
                    .forEach(map -> watches.put(map, new TouchedKeys.Request(notes, map, lifetime)));
            CdcControl.of(instance, job).awaitCaughtUp(deadline.left());
            watches.values().forEach(TouchedKeys.Request::requireSink);
            Set<String> overflowed = new HashSet<>();
            List<CompareStage.Mismatch> mismatches = pass(notes, watches, overflowed, deadline);
            if (!mismatches.isEmpty() && overflowed.isEmpty()) {
                // A row that came and went within one epoch touches no entry, and yet a snapshot can see it.
                mismatches.retainAll(new HashSet<>(pass(notes, watches, overflowed, deadline)));
            }
            for (String map : watches.keySet()) {
                results.put(
                        map,
                        new Verification(
                                keys(mismatches, map, 0),
                                keys(mismatches, map, 1),
                                keys(mismatches, map, 2),
                                !overflowed.contains(map)));
            }
        } finally {
            watches.values().forEach(TouchedKeys.Request::close);
        }
    }

    private List<CompareStage.Mismatch> pass(
            JobStore notes, Map<String, TouchedKeys.Request> watches, Set<String> overflowed, Deadline deadline)
            throws InterruptedException, TimeoutException {
        String prefix = "compared/" + UUID.randomUUID() + "/";
        SqlCapture<?> snapshot =
                CacheSources.forSnapshot(views.capture(), views.spec().viewTables());
        Pipeline pipeline = Pipeline.create();
        new ViewJob(views.spec(), snapshot, false)
                .compare(pipeline.readFrom(CacheSources.sourceOf(snapshot)).withoutTimestamps(), job.getId(), prefix);
        Job batch = instance.getJet().newJob(pipeline, batchConfig().setAutoScaling(false));
        try {
            batch.getFuture().get(deadline.left().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new CdcException(
                    "Could not compare the views of '" + views.spec().name() + "': " + CacheStatuses.firstLines(e), e);
        } catch (TimeoutException e) {
            throw new TimeoutException(
                    "The time ran out while the views of '" + views.spec().name() + "' were being compared");
        } finally {
            if (!batch.getFuture().isDone()) {
                batch.cancel();
            }
        }
        List<CompareStage.Mismatch> mismatches = CompareStage.take(notes, prefix);
        if (!mismatches.isEmpty()) {
            CdcControl.of(instance, job).awaitCaughtUp(deadline.left());
        }
        watches.forEach((map, watch) -> {
            Set<Long> suspects = mismatches.stream()
                    .filter(mismatch -> mismatch.map().equals(map))
                    .map(mismatch -> Serialized.hash(mismatch.key()))
                    .collect(Collectors.toCollection(HashSet::new));
            if (suspects.size() > Verification.MAX_KEYS) {
                overflowed.add(map);
            }
            watch.excuse(suspects);
            mismatches.removeIf(
                    mismatch -> mismatch.map().equals(map) && !suspects.contains(Serialized.hash(mismatch.key())));
        });
        return mismatches;
    }

    private List<Object> keys(List<CompareStage.Mismatch> mismatches, String map, int difference) {
        Serialized serialization = new Serialized(instance);
        return mismatches.stream()
                .filter(mismatch -> mismatch.map().equals(map))
                .limit(Verification.MAX_KEYS)
                .filter(mismatch -> mismatch.difference() == difference)
                .map(mismatch -> serialization.deserialize(mismatch.key()))
                .toList();
    }

    private JobConfig batchConfig() {
        return jobConfigs
                .get()
                .setName(null)
                .setProcessingGuarantee(ProcessingGuarantee.NONE)
                .setSuspendOnFailure(false);
    }
}
