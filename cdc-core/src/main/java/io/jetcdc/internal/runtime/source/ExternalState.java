package io.jetcdc.internal.runtime.source;

import java.io.Serializable;
import java.util.List;

/** A store, such as a Kafka topic, that keeps a source's state with its data, so that it outlives the cluster. */
public interface ExternalState extends Serializable {

    /** Returns the states of the last committed set of parts, or none. Called by each processor; may block. */
    List<byte[]> load();

    /** One processor's state, emitted directly before each checkpoint barrier, and empty when it completes. */
    record Part(int processorIndex, int processorCount, List<byte[]> states) implements Serializable {}
}
