package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.config.ProcessingGuarantee;

/** Where a capture runs, under which guarantee, and whether from the position or an outdated export of an earlier job. */
record Placement(
        int processorIndex,
        int processorCount,
        int memberCount,
        ProcessingGuarantee guarantee,
        boolean takingOver,
        boolean overtaken) {

    boolean checkpoints() {
        return guarantee != ProcessingGuarantee.NONE;
    }
}
