package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.execution.init.Contexts;
import com.hazelcast.map.IMap;
import com.hazelcast.map.impl.proxy.MapProxyImpl;
import com.hazelcast.spi.impl.SerializationServiceSupport;

/**
 * Turns objects into Hazelcast's serialized form and back. To the rest of the code that form is an opaque object, which
 * an IMap takes as it is, and which is equal to another if their bytes are.
 */
public final class Serialized {
    private final SerializationService service;

    /** Uses the serializers of a member or a client. */
    public Serialized(HazelcastInstance instance) {
        service = ((SerializationServiceSupport) instance).getSerializationService();
    }

    /** Also uses a job's own serializers. */
    public Serialized(Processor.Context context) {
        service = ((Contexts.ProcCtx) context).serializationService();
    }

    public Object serialize(Object object) {
        return service.toData(object);
    }

    /** A map takes a serialized key as it is, so its partitioning strategy must be applied here. */
    public Object serializeKey(Object key, IMap<?, ?> map) {
        return map instanceof MapProxyImpl<?, ?> proxy
                ? service.toData(key, proxy.getPartitionStrategy())
                : serialize(key);
    }

    public Object deserialize(Object serialized) {
        return service.toObject(serialized);
    }

    public static Object of(byte[] bytes) {
        return new HeapData(bytes);
    }

    public static byte[] bytes(Object serialized) {
        return ((Data) serialized).toByteArray();
    }

    public static int size(Object serialized) {
        return ((Data) serialized).totalSize();
    }

    /** Hashes the content, without the {@link #type}. */
    public static long hash(Object serialized) {
        return ((Data) serialized).hash64();
    }

    public static int type(Object serialized) {
        return ((Data) serialized).getType();
    }

    /** Tells whether it is an {@code Integer}, a {@code Long}, a {@code String} or a {@code UUID}. */
    public static boolean isPlain(Object serialized) {
        int type = type(serialized);
        return type == SerializationConstants.CONSTANT_TYPE_INTEGER
                || type == SerializationConstants.CONSTANT_TYPE_LONG
                || type == SerializationConstants.CONSTANT_TYPE_STRING
                || type == SerializationConstants.CONSTANT_TYPE_UUID;
    }
}
