package io.jetcdc.benchmarks.harness.section;

import static io.jetcdc.benchmarks.harness.rig.Contender.INCUMBENT;
import static io.jetcdc.benchmarks.harness.rig.Contender.OURS;
import static io.jetcdc.benchmarks.workload.Figure.CPU_SECONDS_PER_MILLION;
import static io.jetcdc.benchmarks.workload.Figure.ROWS_PER_SECOND;

import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Product;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.util.List;

/** A snapshot and a backlog into an IMap, through each product's {@code CdcSinks.map} and through a bare loader. */
final class ToMap {

    private ToMap() {}

    static Object[] run(Rig rig) throws Exception {
        Table table =
                new Table("Workload", "Contender", "Thousand rows/s", "× Hazelcast CDC", "CPU s per million rows");
        for (Database database : rig.databases()) {
            String name = database.product().label();
            Workload snapshot = database.snapshot(Shape.ORDERS, rig.rows()).with(Key.TASK, Task.MAP);
            add(
                    table,
                    name + " snapshot",
                    Race.on(rig, snapshot, rig.chosen(OURS, INCUMBENT, Contender.DRIVER), INCUMBENT));
            Workload log = database.intoMap(database.backlog(Shape.ORDERS, rig.rows()));
            // From MySQL's log, the map of Hazelcast's CDC never comes to hold the table's rows.
            List<Contender> onLog =
                    database.product() == Product.MYSQL ? rig.chosen(OURS) : rig.chosen(OURS, INCUMBENT);
            add(table, name + " log", Race.on(rig, log, onLog, INCUMBENT));
        }
        return new Object[] {table, rig.size()};
    }

    private static void add(Table table, String name, Race race) {
        race.results()
                .forEach((contender, results) -> table.add(
                        name,
                        contender.label(),
                        results.get(ROWS_PER_SECOND).in(1000),
                        race.ratio(ROWS_PER_SECOND, contender, INCUMBENT),
                        results.median(CPU_SECONDS_PER_MILLION)));
    }
}
