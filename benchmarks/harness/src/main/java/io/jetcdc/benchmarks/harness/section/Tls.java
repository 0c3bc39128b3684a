package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Results;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;

/** Jet CDC on a server that offers TLS, in turns with one that does not. */
final class Tls {

    private Tls() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table("Workload", "Thousand rows/s without TLS", "With TLS", "Share, %");
        for (Database plain : rig.databases()) {
            String name = plain.product().label();
            try (Database encrypted = Rig.open(plain.product(), true)) {
                compare(
                        rig,
                        table,
                        name + " snapshot",
                        plain.snapshot(Shape.ORDERS, rig.rows()),
                        encrypted.snapshot(Shape.ORDERS, rig.rows()));
                compare(
                        rig,
                        table,
                        name + " log",
                        plain.backlog(Shape.ORDERS, rig.rows()),
                        encrypted.backlog(Shape.ORDERS, rig.rows()));
            }
        }
        return new Object[] {table, rig.size()};
    }

    private static void compare(Rig rig, Table table, String name, Workload plain, Workload encrypted)
            throws Exception {
        Results without = new Results();
        Results with = new Results();
        for (int run = 0; run < rig.runs(); run++) {
            without.add(rig.run(Contender.OURS, plain));
            with.add(rig.run(Contender.OURS, encrypted));
        }
        Figure speed = Figure.ROWS_PER_SECOND;
        table.add(
                name,
                without.get(speed).in(1000),
                with.get(speed).in(1000),
                100 * with.median(speed) / without.median(speed));
    }
}
