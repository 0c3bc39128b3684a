package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Product;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.harness.rig.Writers;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.util.Locale;

/** Reading tables again, and asking the server for what its log lacks. */
final class Refresh {
    private static final int MAX_TABLES = 2_000;

    private Refresh() {}

    static Object[] run(Rig rig) throws Exception {
        Table figures = new Table("Figure", "Measured");

        for (Database database : rig.databases()) {
            String name = database.product().label() + ": ";
            Workload orders = database.snapshot(Shape.ORDERS, rig.rows());
            database.emptyLog(Shape.ORDERS);
            try (Run run = rig.start(Contender.OURS, orders.with(Key.TASK, Task.REFRESH));
                    Writers writers = Writers.paced(database, Control.TRANSACTIONS_PER_SECOND)) {
                run.figures();
                figures.add(name + "snapshot, s", run.await(Figure.SNAPSHOT_SECONDS));
                figures.add(name + "refresh, s", run.await(Figure.REFRESH_SECONDS));
                figures.add(name + "longest pause of the other table, ms", run.await(Figure.LONGEST_PAUSE_MILLIS));
            }
            lookups(rig, orders, name, figures);
            int tables = Math.min(MAX_TABLES, rig.rows() / 100);
            String many = String.format(Locale.US, "refresh of %,d tables in one map", tables);
            Workload workload = database.manyTables(tables).with(Key.TASK, Task.REFRESH_MANY);
            database.emptyLog(Shape.ORDERS);
            try (Run run = rig.start(Contender.OURS, workload);
                    Writers writers = Writers.paced(database, Control.TRANSACTIONS_PER_SECOND)) {
                run.figures();
                figures.add(name + many + ", s", run.await(Figure.REFRESH_SECONDS));
                figures.add(name + "longest pause meanwhile, ms", run.await(Figure.LONGEST_PAUSE_MILLIS));
            }
        }
        return new Object[] {figures, rig.once()};
    }

    private static void lookups(Rig rig, Workload orders, String name, Table figures) throws Exception {
        try (Run run = rig.start(Contender.OURS, orders.with(Key.TASK, Task.LOOKUPS))) {
            run.figures();
            if (orders.database().product() == Product.MYSQL) {
                figures.add(name + "from a parent's DELETE to a child's, median, ms", run.await(Figure.P50_MILLIS));
                figures.add(name + "the same, p99, ms", run.await(Figure.P99_MILLIS));
                figures.add(name + "refreshes that the cascades caused", run.await(Figure.REFRESHES));
            } else {
                figures.add(name + "5,000 updates of small rows, s", run.await(Figure.PLAIN_SECONDS));
                figures.add(name + "the same beside a TOAST value of 8 kB, s", run.await(Figure.LARGE_VALUES_SECONDS));
                figures.add(name + "the same with a virtual column, s", run.await(Figure.GENERATED_SECONDS));
            }
        }
    }
}
