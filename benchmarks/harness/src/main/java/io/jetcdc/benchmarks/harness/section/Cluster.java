package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Results;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;

/** How three members share a snapshot into a map. */
final class Cluster {

    private Cluster() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table(
                "Database",
                "Thousand rows/s",
                "CPU s per million rows",
                "Most read by one member, %",
                "Most written, %",
                "Bytes between members for each row");
        for (Database database : rig.databases()) {
            Results results = new Results();
            results.add(rig.run(
                    Contender.OURS, database.snapshot(Shape.ORDERS, rig.rows()).with(Key.TASK, Task.CLUSTER)));
            table.add(
                    database.product().label(),
                    results.get(Figure.ROWS_PER_SECOND).in(1000),
                    results.get(Figure.CPU_SECONDS_PER_MILLION),
                    results.get(Figure.MOST_READ_PERCENT),
                    results.get(Figure.MOST_WRITTEN_PERCENT),
                    results.get(Figure.BYTES_BETWEEN_MEMBERS));
        }
        return new Object[] {table, rig.once()};
    }
}
