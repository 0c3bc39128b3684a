package io.jetcdc.changelog.internal;

import java.io.Serializable;
import java.util.List;

/**
 * What the checks of a definition found.
 *
 * @param tables those that it matches; none where only a running source can tell
 */
public record CheckResult(List<Item> findings, List<String> tables) implements Serializable {
    /** A problem if {@code fatal}, else a warning. */
    public record Item(boolean fatal, String problem, String remedy) implements Serializable {
        @Override
        public String toString() {
            return remedy.isEmpty() ? problem : problem + " Remedy: " + remedy;
        }
    }

    public boolean isReady() {
        return findings.stream().noneMatch(Item::fatal);
    }

    List<String> warnings() {
        return findings.stream().map(Item::toString).toList();
    }
}
