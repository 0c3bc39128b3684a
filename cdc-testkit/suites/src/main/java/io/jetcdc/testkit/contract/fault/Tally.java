package io.jetcdc.testkit.contract.fault;

import io.jetcdc.testkit.contract.Counts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Adds up trials, for the table that a soak prints. */
final class Tally {

    private final Map<Fault, int[]> struck = new EnumMap<>(Fault.class);
    private final List<String> failures = new ArrayList<>();
    private Counts counts = Counts.NONE;
    private long records;
    private long wrongInMap;
    private int faults;
    private int jobs;
    private int stopped;

    void add(Map<Phase, Fault> plan, int job, Verdict verdict) {
        count(plan);
        counts = counts.plus(verdict.counts());
        records += verdict.records();
        wrongInMap += verdict.wrongInMap();
        if (!verdict.isClean()) {
            failures.add("job " + job + " " + plan + ": " + verdict);
        }
    }

    void addStopped(Map<Phase, Fault> plan, int job, Throwable failure) {
        count(plan);
        stopped++;
        failures.add("job " + job + " " + plan + ": " + failure);
    }

    List<String> failures() {
        return failures;
    }

    @Override
    public String toString() {
        StringBuilder table = new StringBuilder("| Fault |");
        for (Phase phase : Phase.values()) {
            table.append(' ').append(phase).append(" |");
        }
        table.append("\n|---|").append("---|".repeat(Phase.values().length)).append('\n');
        struck.forEach((fault, byPhase) -> {
            table.append("| ").append(fault).append(" |");
            for (int count : byPhase) {
                table.append(' ').append(count).append(" |");
            }
            table.append('\n');
        });
        return table
                + "%d faults in %d jobs (%d did not finish), %d records: %d lost, %d repeated, %d reordered, %d wrong in IMaps"
                        .formatted(
                                faults,
                                jobs,
                                stopped,
                                records,
                                counts.lost(),
                                counts.repeated(),
                                counts.reordered(),
                                wrongInMap);
    }

    private void count(Map<Phase, Fault> plan) {
        plan.forEach((phase, fault) ->
                struck.computeIfAbsent(fault, f -> new int[Phase.values().length])[phase.ordinal()]++);
        faults += plan.size();
        jobs++;
    }
}
