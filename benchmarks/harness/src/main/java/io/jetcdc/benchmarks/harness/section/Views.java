package io.jetcdc.benchmarks.harness.section;

import static io.jetcdc.benchmarks.harness.rig.Contender.FLINK;
import static io.jetcdc.benchmarks.harness.rig.Contender.OURS;

import io.jetcdc.benchmarks.harness.report.Results;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Product;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Run;
import io.jetcdc.benchmarks.harness.rig.ViewTables;
import io.jetcdc.benchmarks.harness.rig.Workload;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Trial;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** An aggregate and a document of three tables: how fast they are built, how soon they follow, and what they hold. */
final class Views {
    private static final int TRANSACTIONS_PER_SECOND = 1_000;

    /** Long enough to hold garbage collections. */
    private static final int MILLIS = 60_000;

    private Views() {}

    static Object[] run(Rig rig) throws Exception {
        Table table = new Table(
                "Database",
                "Contender",
                "Rows",
                "Thousand rows/s",
                "Heap, MB",
                "Median, ms",
                "p99, ms",
                "Checkpoint, ms",
                "Longest, ms");

        for (Database database : rig.databases()) {
            String name = database.product().label();
            ViewTables tables = new ViewTables(database, rig.rows());
            List<Contender> contenders =
                    database.product() == Product.MYSQL ? rig.chosen(OURS, FLINK) : rig.chosen(OURS);
            Race race =
                    new Race(rig, contenders, Set.of(), contender -> lap(rig, contender, tables, tables.workload()));
            race.results().forEach((contender, results) -> add(table, name, contender, rig.rows(), results));

            if (database.product() == Product.POSTGRES && contenders.contains(OURS)) {
                ViewTables longer = new ViewTables(database, 10 * rig.rows());
                Results results = new Results();
                results.add(lap(rig, OURS, longer, longer.workload().with(Trial.Key.HEAP, "14g")));
                add(table, name, OURS, 10 * rig.rows(), results);
            }
        }
        return new Object[] {table, rig.size() + " Ten times as many rows: one run."};
    }

    private static Map<Figure, Double> lap(Rig rig, Contender contender, ViewTables tables, Workload workload)
            throws Exception {
        try (Run run = rig.start(contender, workload.with(Trial.Key.MILLIS, MILLIS))) {
            run.await(Figure.CHECKSUM);
            if (contender == OURS) {
                try (ViewTables.Load load = tables.write(TRANSACTIONS_PER_SECOND)) {
                    run.await(Figure.P99_MILLIS);
                    load.requireKeptPace();
                }
            }
            return run.verified();
        }
    }

    private static void add(Table table, String database, Contender contender, int rows, Results results) {
        table.add(
                database,
                contender == FLINK ? "Flink SQL" : contender.label(),
                String.format(Locale.US, "%,d", rows),
                results.get(Figure.ROWS_PER_SECOND).in(1000),
                results.median(Figure.HEAP_MEGABYTES),
                results.median(Figure.P50_MILLIS),
                results.get(Figure.P99_MILLIS),
                results.median(Figure.CHECKPOINT_MILLIS),
                results.median(Figure.LONGEST_CHECKPOINT_MILLIS));
    }
}
