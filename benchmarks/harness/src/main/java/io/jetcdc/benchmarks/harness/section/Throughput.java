package io.jetcdc.benchmarks.harness.section;

import static io.jetcdc.benchmarks.harness.rig.Contender.DEBEZIUM;
import static io.jetcdc.benchmarks.harness.rig.Contender.DRIVER;
import static io.jetcdc.benchmarks.harness.rig.Contender.DRIVER_COPY;
import static io.jetcdc.benchmarks.harness.rig.Contender.FLINK;
import static io.jetcdc.benchmarks.harness.rig.Contender.INCUMBENT;
import static io.jetcdc.benchmarks.harness.rig.Contender.OURS;
import static io.jetcdc.benchmarks.harness.rig.Contender.OURS_DEBEZIUM;
import static io.jetcdc.benchmarks.workload.Figure.CPU_SECONDS_PER_MILLION;
import static io.jetcdc.benchmarks.workload.Figure.ROWS_PER_SECOND;
import static io.jetcdc.benchmarks.workload.Figure.STARTUP_SECONDS;

import com.sun.management.OperatingSystemMXBean;
import io.jetcdc.benchmarks.harness.report.Chart;
import io.jetcdc.benchmarks.harness.report.Page;
import io.jetcdc.benchmarks.harness.report.Table;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Database;
import io.jetcdc.benchmarks.harness.rig.Product;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Trial.Key;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The headline: snapshot and log backlog, with every contender. */
final class Throughput {
    private static final int LONGER = 5;

    private static final String CHART = "performance.svg";

    private final Chart chart = new Chart("Thousand rows a second into objects: median and range", 1000);
    private final Table table = new Table(
            "Workload",
            "Contender",
            "Thousand rows/s",
            "× Hazelcast CDC",
            "CPU s per million rows",
            "JIT compilers, s",
            "Start-up, s");

    private Throughput() {}

    static Object[] cold(Rig rig, Page page) throws Exception {
        Throughput section = new Throughput();
        for (Database database : rig.databases()) {
            String name = database.product().label();
            section.add(
                    name + " snapshot",
                    Race.on(
                            rig,
                            database.snapshot(Shape.ORDERS, rig.rows()),
                            rig.chosen(OURS, OURS_DEBEZIUM, INCUMBENT, DEBEZIUM, DRIVER),
                            OURS_DEBEZIUM,
                            DEBEZIUM));
            Contender other = database.product() == Product.MYSQL ? FLINK : DRIVER_COPY;
            section.add(
                    name + " log",
                    Race.on(
                            rig,
                            database.backlog(Shape.ORDERS, rig.rows()),
                            rig.chosen(OURS, OURS_DEBEZIUM, INCUMBENT, DEBEZIUM, DRIVER, other),
                            OURS_DEBEZIUM,
                            DEBEZIUM,
                            other));
        }
        page.attach(CHART, section.chart.toSvg());
        return new Object[] {
            "![Rows a second of each contender](" + CHART + ")", section.table, rig.size() + " " + machine(rig)
        };
    }

    /** Runs that are long enough for the JIT compiler to finish, and to hold checkpoints. */
    static Object[] warm(Rig rig) throws Exception {
        Throughput section = new Throughput();
        List<Contender> contenders = rig.chosen(OURS, INCUMBENT, DRIVER);
        int rows = LONGER * rig.rows();
        for (Database database : rig.databases()) {
            String name = database.product().label();
            section.add(
                    name + " snapshot",
                    Race.on(
                            rig,
                            database.snapshot(Shape.ORDERS, rows).with(Key.CHECKPOINT_MILLIS, 1_000),
                            contenders,
                            INCUMBENT));
            List<Contender> onLog =
                    database.product() == Product.MYSQL ? contenders : rig.chosen(OURS, INCUMBENT, DRIVER, DRIVER_COPY);
            section.add(
                    name + " log",
                    Race.on(
                            rig,
                            database.backlog(Shape.ORDERS, rows).with(Key.CHECKPOINT_MILLIS, 1_000),
                            onLog,
                            INCUMBENT,
                            DRIVER_COPY));
            section.add(
                    name + ", single rows", Race.on(rig, database.singleRows(rig.rows() / 2), contenders, INCUMBENT));
        }
        return new Object[] {
            section.table,
            String.format(Locale.US, "%,d rows, or %,d transactions of a single row. ", rows, rig.rows() / 2)
                    + rig.medians()
        };
    }

    private void add(String name, Race race) {
        race.results().forEach((contender, results) -> {
            table.add(
                    name,
                    contender == OURS ? "**" + contender.label() + "**" : contender.label(),
                    results.get(ROWS_PER_SECOND).in(1000),
                    race.ratio(ROWS_PER_SECOND, contender, INCUMBENT),
                    results.median(CPU_SECONDS_PER_MILLION),
                    results.median(Figure.COMPILER_SECONDS),
                    results.median(STARTUP_SECONDS));
            chart.add(name, contender.label(), results.get(ROWS_PER_SECOND), contender == OURS);
        });
    }

    private static String machine(Rig rig) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String processor = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip())
                        .findFirst()
                        .orElse(system.getArch());
        return "Measured on %d cores (%s) with %d GiB, %s, Java %s, %s."
                .formatted(
                        system.getAvailableProcessors(),
                        processor,
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        System.getProperty("java.version"),
                        rig.databases().stream().map(Database::version).collect(Collectors.joining(" and ")));
    }
}
