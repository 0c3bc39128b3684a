package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.instance.impl.HazelcastBootstrap;
import com.hazelcast.instance.impl.executejar.CommandLineExecuteJar;
import com.hazelcast.internal.partition.IPartitionService;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.jet.JetException;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.impl.JetEvent;
import com.hazelcast.jet.impl.execution.init.Contexts;
import com.hazelcast.jet.impl.pipeline.SinkImpl;
import com.hazelcast.jet.impl.util.ImdgUtil;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.jet.pipeline.Sink;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/** What Jet's public API lacks. */
public final class JetInternals {
    private JetInternals() {}

    /** Returns a sink on all members, which gets each item at the owner of its key. */
    public static <T> Sink<T> partitionedSink(
            String name, ProcessorMetaSupplier processors, FunctionEx<? super T, ?> keyFn) {
        return new SinkImpl<>(name, processors, SinkImpl.Type.DISTRIBUTED_PARTITIONED, keyFn);
    }

    /** Returns a sink that gets all items on one member. Its supplier must have {@code forceTotalParallelismOne} with the name. */
    public static <T> Sink<T> singleSink(String name, ProcessorMetaSupplier processor) {
        return new SinkImpl<>(name, processor, SinkImpl.Type.TOTAL_PARALLELISM_ONE);
    }

    /** Returns the function by which the job's edges partition a key. */
    public static ToIntFunction<Object> partitioner(Processor.Context context) {
        SerializationService serialization = ((Contexts.ProcCtx) context).serializationService();
        IPartitionService partitions =
                Util.getNodeEngine(context.hazelcastInstance()).getPartitionService();
        return key -> partitions.getPartitionId(serialization.<Data>toData(key));
    }

    /** Returns an item without the timestamp that a custom processor gets it wrapped in, if any. */
    public static Object payload(Object item) {
        return item instanceof JetEvent<?> event ? event.payload() : item;
    }

    public static Object withTimestampOf(Object item, Object result) {
        return item instanceof JetEvent<?> event
                ? Objects.requireNonNull(JetEvent.jetEvent(event.timestamp(), result))
                : result;
    }

    public static void requireSerializable(Object value, String name) {
        Util.checkNonNullAndSerializable(value, name);
    }

    /** A client's configuration is not serializable. */
    public static String toXml(ClientConfig config) {
        return ImdgUtil.asXmlString(config);
    }

    public static ClientConfig fromXml(String xml) {
        return ImdgUtil.asClientConfig(xml);
    }

    /** Does what hz-cli submit does; that command itself needs JLine and takes no client configuration from code. */
    public static void submitJar(
            Supplier<HazelcastInstance> client,
            String jar,
            @Nullable String snapshot,
            @Nullable String name,
            @Nullable String mainClass,
            List<String> arguments,
            Consumer<JetException> failures)
            throws IOException, ReflectiveOperationException {
        // After a JetException Hazelcast ends the JVM, and says why only in this log.
        java.util.logging.Logger log = java.util.logging.Logger.getLogger(CommandLineExecuteJar.class.getName());
        log.setLevel(Level.SEVERE);
        log.setFilter(entry -> {
            if (entry.getThrown() instanceof JetException failure) {
                failures.accept(failure);
            }
            return false;
        });
        HazelcastBootstrap.executeJarOnCLI(client, jar, snapshot, name, mainClass, arguments);
        Reference.reachabilityFence(log);
    }
}
