package io.jetcdc.internal.sink;

import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.jetcdc.CdcException;
import java.util.List;

/** The map that a sink writes, the maps beside it in which the sink keeps its metadata, and the cluster of both. */
public interface TargetMap {
    String name();

    MapHandle entries();

    /** Returns the map that lists, for all target maps, the tables that feed them. */
    MapHandle owners();

    /** Returns the map of {@link Claims}, by the entries' keys. */
    MapHandle claims();

    /** Returns the map that has the keys of the entries that a row claims. */
    MapHandle rows();

    /** Tells, without making it, whether there is a map of claims with any in it. */
    boolean hasClaims();

    /** Returns a map for one sink alone, which loses a partition whenever any of the others can, and is merged too. */
    MapHandle canaries(String sink);

    /** Returns the {@link #canaries} of all the sinks that have written the map. */
    List<MapHandle> allCanaries();

    /** Returns a key in a form that the maps accept and that is equal exactly when the map's keys are. */
    Object key(Object key);

    /** Returns 64 bits that stand for a {@link #key}. */
    long fingerprint(Object key);

    /** Returns a value in serialized form, which the map accepts. */
    Object data(Object keyOrValue);

    /** Returns the {@link #data} of an entry's value, or fails with the remedy. */
    default Object value(Object value) {
        try {
            return data(value);
        } catch (HazelcastSerializationException e) {
            String type = value.getClass().getSimpleName();
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "Hazelcast cannot store a " + type + " in the map '" + name() + "'.",
                    "have the class implement"
                            + " Serializable, or call CdcSerialization.register(config.getSerializationConfig(), "
                            + type + ".class) for members and clients.",
                    e);
        }
    }

    /** Returns the {@link #key} of a serialized one. */
    Object keyFrom(Object key);

    int partitionCount();

    int partitionOf(Object key);

    /** Returns what the records of an entry are partitioned by, where that is their {@link #key}. */
    Object routeOf(Object key);

    /** Tells whether the job's partition of each {@link #routeOf route} is that of its entry. */
    boolean isPartitionedLikeJob();

    /** Returns a text that changes when a member joins or leaves the map's cluster or the job's. */
    String members();
}
