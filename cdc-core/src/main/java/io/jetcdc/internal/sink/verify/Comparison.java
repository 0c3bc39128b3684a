package io.jetcdc.internal.sink.verify;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.Verification;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.sink.HazelcastTargetMap;
import io.jetcdc.internal.sink.TouchedKeys;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One verification. The sink notes the keys that it writes, from before a pass over both sides until it has applied
 * everything committed during that pass. A key that it did not touch had no change on its way, so a difference there is
 * real. The pass compares digests; only if any differ does a second one fetch those keys and values.
 */
public record Comparison(
        HazelcastInstance instance,
        Job job,
        VerificationSpec spec,
        SupplierEx<JobConfig> jobConfigs,
        Deadline deadline) {
    private static final Verification EQUAL = new Verification(List.of(), List.of(), List.of(), true);

    public Verification run() throws InterruptedException, TimeoutException {
        try (HazelcastTargetMap target = new HazelcastTargetMap(instance, spec.mapName(), spec.clientXml());
                TouchedKeys.Request watch = new TouchedKeys.Request(notes(), spec.mapName(), lifetime())) {
            awaitSink();
            watch.requireSink();
            return compare(target, watch);
        }
    }

    /** Goes through the suspects a page at a time, up to the first page that holds a difference. */
    private Verification compare(HazelcastTargetMap target, TouchedKeys.Request watch)
            throws InterruptedException, TimeoutException {
        long next = Long.MIN_VALUE;
        while (true) {
            long lowest = next;
            Set<Long> suspects =
                    pass(results -> Passes.suspects(spec, lowest, Verification.MAX_KEYS + 1, results)).stream()
                            .map(hash -> ByteBuffer.wrap(hash).getLong())
                            .collect(Collectors.toCollection(HashSet::new));
            boolean complete = suspects.size() <= Verification.MAX_KEYS;
            if (!complete) {
                next = Collections.max(suspects);
                suspects.remove(next);
            }
            excuse(watch, suspects);
            Verification page = suspects.isEmpty() ? EQUAL : lookAgain(target, watch, suspects);
            if (complete || !page.isEqual()) {
                return new Verification(page.missing(), page.stale(), page.extra(), complete);
            }
        }
    }

    private Verification lookAgain(HazelcastTargetMap target, TouchedKeys.Request watch, Set<Long> suspects)
            throws InterruptedException, TimeoutException {
        long[] hashes = suspects.stream().mapToLong(Long::longValue).sorted().toArray();
        List<byte[]> entries = pass(results -> Passes.entries(spec, hashes, results));
        excuse(watch, suspects);
        Map<Object, ComparedEntry> expected = new HashMap<>();
        Map<Object, ComparedEntry> actual = new HashMap<>();
        entries.stream()
                .map(ComparedEntry::decode)
                .filter(compared -> suspects.contains(Serialized.hash(compared.key())))
                .forEach(compared -> (compared.expected() ? expected : actual).put(compared.key(), compared));
        List<Object> missing = new ArrayList<>();
        List<Object> stale = new ArrayList<>();
        expected.forEach((key, row) -> {
            ComparedEntry entry = actual.remove(key);
            if (entry == null) {
                missing.add(target.object(key));
            } else if (!entry.value().equals(row.value()) && !areEqualObjects(target, entry, row)) {
                stale.add(target.object(key));
            }
        });
        List<Object> extra = actual.keySet().stream().map(target::object).toList();
        return new Verification(List.copyOf(missing), List.copyOf(stale), extra, true);
    }

    /** Equal objects need not serialize alike. Where the caller lacks their class, the bytes have the last word. */
    private static boolean areEqualObjects(HazelcastTargetMap target, ComparedEntry entry, ComparedEntry row) {
        try {
            return Objects.deepEquals(target.object(entry.value()), target.object(row.value()));
        } catch (HazelcastSerializationException e) {
            return false;
        }
    }

    /** Drops the suspects that had a change on its way at any time up to now. */
    private void excuse(TouchedKeys.Request watch, Set<Long> suspects) throws InterruptedException, TimeoutException {
        if (!suspects.isEmpty()) {
            awaitSink();
            watch.excuse(suspects);
        }
    }

    private void awaitSink() throws InterruptedException, TimeoutException {
        CdcControl.of(instance, job).awaitCaughtUp(deadline.left());
    }

    private JobStore notes() {
        return new JobStore(instance, job.getId());
    }

    /** Returns for how long what this verification leaves in the cluster is needed. */
    private Duration lifetime() {
        return Collections.min(List.of(deadline.left(), Duration.ofDays(7))).plusMinutes(1);
    }

    private List<byte[]> pass(Function<Results, Pipeline> pipeline) throws InterruptedException, TimeoutException {
        Results results = new Results(job.getId(), "verified/" + UUID.randomUUID() + "/", lifetime());
        Job batch = null;
        try {
            batch = instance.getJet()
                    .newJob(pipeline.apply(results), jobConfigs.get().setAutoScaling(false));
            batch.getFuture().get(deadline.left().toNanos(), TimeUnit.NANOSECONDS);
            return results.read(notes());
        } catch (ExecutionException e) {
            throw new CdcException("Could not compare the map '" + spec.mapName() + "': " + e.getMessage(), e);
        } catch (TimeoutException e) {
            throw new TimeoutException("The time ran out while the map '" + spec.mapName() + "' was being compared");
        } finally {
            if (batch != null && !batch.getFuture().isDone()) {
                batch.cancel();
            }
            results.remove(notes());
        }
    }
}
