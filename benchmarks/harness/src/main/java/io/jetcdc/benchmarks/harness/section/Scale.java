package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Sample;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Rows;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import java.util.Map;
import java.util.Objects;

/** Wider rows, for Jet CDC alone and once each. */
final class Scale {
    private Scale() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table(
                "Workload", "Columns", "Rows", "Thousand rows/s", "Million values/s", "CPU s per million rows");
        for (Database database : rig.databases()) {
            String name = database.product().label();
            add(rig, table, name + " snapshot", database.snapshot(Shape.WIDE, rig.rows() / 5));
            add(rig, table, name + " log", database.backlog(Shape.WIDE, rig.rows() / 5));
        }
        return new Object[] {table};
    }

    private static void add(Rig rig, Table table, String name, Workload workload) throws Exception {
        Map<Figure, Double> figures = rig.run(Contender.OURS, workload);
        double rate = Objects.requireNonNull(figures.get(Figure.ROWS_PER_SECOND));
        int width = new Rows(workload.trial().shape()).width();
        table.add(
                name,
                width,
                Sample.number((double) workload.trial().rows()),
                rate / 1e3,
                rate * width / 1e6,
                Objects.requireNonNull(figures.get(Figure.CPU_SECONDS_PER_MILLION)));
    }
}
