package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.util.Locale;

/** A restart under backpressure, and a start with very many tables. */
final class Start {
    private static final int MAX_TABLES = 2_000;

    private Start() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table("Figure", "Seconds");
        int tables = Math.min(MAX_TABLES, rig.rows() / 100);
        for (Database database : rig.databases()) {
            String name = database.product().label();
            Workload workload = database.snapshot(Shape.ORDERS, rig.rows()).with(Key.TASK, Task.RESTART);
            try (Run run = rig.start(Contender.OURS, workload)) {
                run.figures();
                table.add(name + ": restart under backpressure", run.await(Figure.RESTART_SECONDS));
            }
            try (Run run = rig.start(Contender.OURS, database.manyTables(tables))) {
                run.verified();
                String what = String.format(Locale.US, "%s: start with %,d tables", name, tables);
                table.add(what, run.await(Figure.SNAPSHOT_SECONDS));
            }
        }
        return new Object[] {table};
    }
}
