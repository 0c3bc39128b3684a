package io.jetcdc.testkit.contract.fault;

import io.jetcdc.testkit.contract.Counts;
import java.util.List;

/**
 * The outcome of a {@link Trial}.
 *
 * @param wrongInMap how many entries of the IMaps differ from the database
 */
record Verdict(long records, Counts counts, long wrongInMap, List<String> examples) {

    boolean isClean() {
        return counts.equals(Counts.NONE) && wrongInMap == 0;
    }
}
