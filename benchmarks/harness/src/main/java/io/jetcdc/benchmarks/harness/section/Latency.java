package io.jetcdc.benchmarks.harness.section;

import static io.jetcdc.benchmarks.harness.rig.Contender.INCUMBENT;
import static io.jetcdc.benchmarks.harness.rig.Contender.OURS;
import static io.jetcdc.benchmarks.workload.Figure.MAX_MILLIS;
import static io.jetcdc.benchmarks.workload.Figure.P50_MILLIS;
import static io.jetcdc.benchmarks.workload.Figure.P99_MILLIS;

import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.harness.rig.Writers;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.util.List;
import java.util.Set;

/** From commit to the pipeline and to an entry of a map, under an even load. */
final class Latency {

    private static final int TRANSACTIONS_PER_SECOND = 1_000;
    private static final int MILLIS = 5_000;

    private Latency() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table("Database", "To", "Contender", "Median, ms", "p99, ms", "Longest, ms");
        for (Database database : rig.databases()) {
            add(table, database, "The pipeline", race(rig, database, Task.FOLLOW, rig.chosen(OURS, INCUMBENT)));
            add(table, database, "An entry of a map", race(rig, database, Task.FOLLOW_TO_MAP, rig.chosen(OURS)));
        }
        return new Object[] {table, rig.medians()};
    }

    private static Race race(Rig rig, Database database, Task task, List<Contender> contenders) throws Exception {
        return new Race(rig, contenders, Set.of(INCUMBENT), contender -> {
            try (Run run = rig.start(
                    contender,
                    database.emptyLog(Shape.ORDERS).with(Key.TASK, task).with(Key.MILLIS, MILLIS))) {
                Sustained.awaitReading(database, run);
                try (Writers writers = Writers.paced(database, TRANSACTIONS_PER_SECOND)) {
                    return run.figures();
                }
            }
        });
    }

    private static void add(Table table, Database database, String end, Race race) {
        race.results()
                .forEach((contender, results) -> table.add(
                        database.product().label(),
                        end,
                        contender.label(),
                        results.get(P50_MILLIS),
                        results.get(P99_MILLIS),
                        results.median(MAX_MILLIS)));
    }
}
