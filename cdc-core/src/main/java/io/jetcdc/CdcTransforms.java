package io.jetcdc;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.datamodel.Tuple2;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.map.IMap;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.transform.DetailsSink;
import io.jetcdc.internal.transform.ExactChanges;
import io.jetcdc.internal.transform.RequestJoiner;
import io.jetcdc.internal.transform.TransactionGrouper;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Transforms of a stream of changes, for {@link StreamStage#apply}. Each saves its state with the job's, and
 * all but {@link #exactChanges} keep the order of a source's log.
 */
public final class CdcTransforms {
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);

    private CdcTransforms() {}

    /**
     * Groups records into whole transactions, in the order of their commits. A list holds one transaction's records
     * without its {@link Operation#COMMIT}; a record that belongs to none, such as a snapshot row, is a list by itself.
     *
     * <p>Apply it directly to a source with {@link SqlSourceBuilder#setIncludeTransactionEnds}. The job fails if a record
     * is missing or out of order.
     *
     * @param maxRecords the largest transaction to hold in memory; a larger one fails the job
     */
    public static FunctionEx<StreamStage<ChangeRecord>, StreamStage<List<ChangeRecord>>> transactions(int maxRecords) {
        Require.range("The most records of a transaction", maxRecords, 1, Integer.MAX_VALUE);
        return changes -> changes.groupingKey(ChangeRecord::sequenceSource)
                .customTransform("transactions", () -> new TransactionGrouper(maxRecords));
    }

    /**
     * Turns any stream of changes into exact ones, for aggregates of your own: an {@link Operation#INSERT} for each new
     * row, an {@link Operation#UPDATE} with the whole old and new row, and a {@link Operation#DELETE} with the whole old
     * row. A snapshot gives insertions, a refresh only the differences, and a {@link Operation#TRUNCATE} a deletion for
     * each row. Records of other kinds, and updates that change nothing, are dropped. So adding each new row and
     * subtracting each old one is always right.
     *
     * <p>The stage remembers every row, spread over the members, and a checkpoint saves only what has changed. It keeps
     * the order of each key, for which it sets {@link com.hazelcast.jet.pipeline.Pipeline#setPreserveOrder}. Apply it to
     * a source, or after a filter by table. The job fails if a table has no key, if it is at-least-once, or if its
     * source goes on from the position of an earlier job.
     */
    public static FunctionEx<StreamStage<ChangeRecord>, StreamStage<ChangeRecord>> exactChanges() {
        return ExactChanges::attach;
    }

    /**
     * Pairs each change with the details of its {@linkplain ChangeRecord#requestId() request}, from a stream of the same
     * pipeline. Either may come first. A change without a request, or whose details do not come in time, is paired with
     * null. Changes keep their timestamps and none becomes late; the details need no timestamps.
     *
     * @param requestIdFn returns the request id of an item of {@code details}, or null to ignore the item
     * @param limit how long, by the clock, a change waits for its details and details are kept: 1 ms to 1 day
     */
    public static <D> FunctionEx<StreamStage<ChangeRecord>, StreamStage<Tuple2<ChangeRecord, D>>> joinRequests(
            StreamStage<D> details, FunctionEx<? super D, String> requestIdFn, Duration limit) {
        Objects.requireNonNull(details, "details");
        Objects.requireNonNull(requestIdFn, "requestIdFn");
        long millis = millis(limit);
        return changes -> {
            if (details.getPipeline() != changes.getPipeline()) {
                throw new IllegalArgumentException("The changes and the details must be stages of one pipeline");
            }
            String prefix = UUID.randomUUID() + "/";
            details.writeTo(DetailsSink.of(prefix, requestIdFn, millis));
            return join(changes, DetailsSink.MAP, prefix, millis);
        };
    }

    /**
     * Does what {@link #joinRequests(StreamStage, FunctionEx, Duration)} does, with the details in a map by request id.
     * The map is in the job's cluster and is only read: its own time-to-live decides how long details are kept.
     *
     * @param limit how long, by the clock, a change waits for its details: 1 ms to 1 day
     */
    public static <D> FunctionEx<StreamStage<ChangeRecord>, StreamStage<Tuple2<ChangeRecord, D>>> joinRequests(
            IMap<String, D> details, Duration limit) {
        String map = details.getName();
        long millis = millis(limit);
        return changes -> join(changes, map, "", millis);
    }

    private static <D> StreamStage<Tuple2<ChangeRecord, D>> join(
            StreamStage<ChangeRecord> changes, String map, String prefix, long millis) {
        return changes.groupingKey(ChangeRecord::sequenceSource)
                .<Tuple2<ChangeRecord, D>>customTransform("join-requests", () -> new RequestJoiner(map, prefix, millis))
                .setLocalParallelism(1);
    }

    private static long millis(Duration limit) {
        return Require.range("The time limit in milliseconds", limit.toMillis(), 1, LONGEST_WAIT.toMillis());
    }
}
