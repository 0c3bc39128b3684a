package io.jetcdc.kafka.internal.sink;

import com.hazelcast.cluster.Address;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.pipeline.Sink;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.kafka.internal.client.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;

/** Makes the sink's one processor, and before the job runs tells the sources whether the topics hold rows already. */
public final class SinkSupplier implements ProcessorMetaSupplier {
    private static final long serialVersionUID = 1L;

    private final SinkSettings settings;
    private final ProcessorMetaSupplier processor;

    private SinkSupplier(SinkSettings settings, boolean reached) {
        this.settings = settings;
        this.processor = ProcessorMetaSupplier.forceTotalParallelismOne(
                ProcessorSupplier.of(() -> new SinkProcessor(settings, reached)), vertex(settings.name()));
    }

    /**
     * Returns a sink of {@link RowChange}s and {@link ExternalState.Part}s.
     *
     * @param reached whether the destination is known to have answered, so that its silence is no wrong address
     */
    public static <T> Sink<T> sink(SinkSettings settings, boolean reached) {
        return JetInternals.singleSink(vertex(settings.name()), new SinkSupplier(settings, reached));
    }

    static String vertex(String name) {
        return "kafka(" + name + ")";
    }

    @Override
    public int preferredLocalParallelism() {
        return processor.preferredLocalParallelism();
    }

    @Override
    public void init(Context context) throws Exception {
        processor.init(context);
        JobStore store = JobStore.of(context);
        store.removeAtEnd();
        // With checkpoints, a source goes on as it began.
        if (context.processingGuarantee() == ProcessingGuarantee.NONE || !store.hasHoldings(context.vertexName())) {
            store.setHoldings(context.vertexName(), contents());
        }
    }

    @Override
    public Function<? super Address, ? extends ProcessorSupplier> get(List<Address> addresses) {
        return processor.get(addresses);
    }

    private MapContents contents() {
        try (Admin admin = settings.clients().admin()) {
            if (!DataTopics.holdAnything(settings, admin)) {
                return new MapContents(false, Map.of());
            }
            // Those that no longer exist are emptied too.
            Map<SourceTable, String> tables = new HashMap<>();
            if (Topics.find(admin, settings.positionTopic()) != null) {
                CommitRecord.decode(new PositionTopic(settings).read())
                        .inventory()
                        .tables
                        .keySet()
                        .forEach(table -> tables.put(table, ""));
            }
            return new MapContents(true, tables);
        } catch (KafkaException | CdcException e) {
            // The processor meets the same failure, and waits or reports it.
            return new MapContents(true, Map.of());
        }
    }
}
