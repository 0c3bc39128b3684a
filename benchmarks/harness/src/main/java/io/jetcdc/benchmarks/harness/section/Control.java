package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.harness.rig.Writers;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;

/** Verifying a map and refreshing it, while another table is written. */
final class Control {

    static final int TRANSACTIONS_PER_SECOND = 200;

    private Control() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table(
                "Database",
                "Snapshot, s",
                "Verify, s",
                "Refresh, s",
                "Longest pause of the other table, ms",
                "Without GC, ms");

        for (Database database : rig.databases()) {
            Workload workload = database.snapshot(Shape.ORDERS, rig.rows()).with(Key.TASK, Task.CONTROL);
            database.emptyLog(Shape.ORDERS);
            try (Run run = rig.start(Contender.OURS, workload);
                    Writers writers = Writers.paced(database, TRANSACTIONS_PER_SECOND)) {
                run.figures();
                double snapshot = run.await(Figure.SNAPSHOT_SECONDS);
                String name = database.product().label();
                double verify = run.await(Figure.VERIFY_SECONDS);
                table.add(
                        name,
                        snapshot,
                        verify,
                        run.await(Figure.REFRESH_SECONDS),
                        run.await(Figure.LONGEST_PAUSE_MILLIS),
                        run.await(Figure.LONGEST_OWN_PAUSE_MILLIS));
            }
        }
        return new Object[] {table, rig.once()};
    }
}
