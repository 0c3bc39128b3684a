package io.jetcdc.internal.sink.verify;

import com.hazelcast.function.ComparatorEx;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.aggregate.AggregateOperation;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.pipeline.BatchSource;
import com.hazelcast.jet.pipeline.BatchStage;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sources;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.hazelcast.MapInternals;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.sink.verify.DigestSums.Digest;
import java.nio.ByteBuffer;
import java.util.Map;

/** The two batch jobs of a comparison. Each reads all rows and all entries, and leaves its {@link Results}. */
final class Passes {
    private Passes() {}

    /** Lists, from a given hash on, the lowest hashes of keys whose entry and row differ. */
    static Pipeline suspects(VerificationSpec spec, long lowestHash, int limit, Results results) {
        Pipeline pipeline = Pipeline.create();
        bothSides(pipeline, spec, new DigestSums.From(lowestHash))
                .groupingKey(Digest::group)
                .aggregate(AggregateOperation.withCreate(DigestSums::new)
                        .<Digest>andAccumulate(DigestSums::add)
                        .andCombine(DigestSums::addAll)
                        .andExportFinish(DigestSums::unbalanced))
                .flatMap(group -> Traversers.traverseIterable(group.getValue()))
                .aggregate(AggregateOperations.bottomN(limit, ComparatorEx.<Long>naturalOrder()))
                .flatMap(Traversers::traverseIterable)
                .map(hash -> ByteBuffer.allocate(Long.BYTES).putLong(hash).array())
                .writeTo(results.sink());
        return pipeline;
    }

    /** Lists the encoded {@link ComparedEntry}s of the keys with the given sorted hashes. */
    static Pipeline entries(VerificationSpec spec, long[] hashes, Results results) {
        Pipeline pipeline = Pipeline.create();
        bothSides(pipeline, spec, new ComparedEntry.Only(hashes)).writeTo(results.sink());
        return pipeline;
    }

    private static <T> BatchStage<T> bothSides(
            Pipeline pipeline, VerificationSpec spec, EntryProjection<T> projection) {
        String clientXml = spec.clientXml();
        BatchSource<Map.Entry<Object, Object>> map = clientXml == null
                ? Sources.map(spec.mapName())
                : Sources.remoteMap(spec.mapName(), JetInternals.fromXml(clientXml));
        BatchStage<T> entries = pipeline.readFrom(map).map(entry -> {
            Object key = MapInternals.serializedKey(entry);
            return projection.wants(Serialized.hash(key))
                    ? projection.see(false, key, MapInternals.serializedValue(entry))
                    : null;
        });
        return pipeline.readFrom(Sources.<T>batchFromProcessor("tables", new TableScan(spec, projection)))
                .merge(entries);
    }
}
