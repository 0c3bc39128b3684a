package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.config.ProcessingGuarantee;

/** Where a capture runs, under which guarantee, and whether from the state of an earlier job. */
record Placement(
        int processorIndex, int processorCount, int memberCount, ProcessingGuarantee guarantee, boolean takingOver) {

    boolean checkpoints() {
        return guarantee != ProcessingGuarantee.NONE;
    }
}
