package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Results;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.util.List;
import java.util.Set;

/** A small table into a map with Jet's default settings: the first change, {@code awaitCaughtUp}, and the cost of idling. */
final class Waits {

    private static final int ROWS = 1_000;

    private Waits() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table(
                "Database",
                "First change, s",
                "`awaitCaughtUp` median, ms",
                "p99, ms",
                "Idle member, % of a core",
                "With a job that does nothing",
                "With the source and the sink");
        for (Database database : rig.databases()) {
            Results results = new Race(rig, List.of(Contender.OURS), Set.of(), contender -> {
                        try (Run run =
                                rig.start(contender, database.scratch(ROWS).with(Key.TASK, Task.WAITS))) {
                            return run.figures();
                        }
                    })
                    .of(Contender.OURS);
            table.add(
                    database.product().label(),
                    results.get(Figure.FIRST_CHANGE_SECONDS),
                    results.get(Figure.P50_MILLIS),
                    results.get(Figure.P99_MILLIS),
                    results.median(Figure.MEMBER_CPU_PERCENT),
                    results.median(Figure.IDLE_JOB_CPU_PERCENT),
                    results.median(Figure.IDLE_SOURCE_CPU_PERCENT));
        }
        return new Object[] {table, rig.medians()};
    }
}
