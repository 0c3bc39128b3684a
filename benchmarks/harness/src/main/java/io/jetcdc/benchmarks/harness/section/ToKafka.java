package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Sample;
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
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.server.ConnectWorker;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TestDatabase;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A snapshot into a topic in each format. One database will do, since the sink and the broker set the pace. */
final class ToKafka {
    private static final List<String> FORMATS =
            List.of("JSON", "MAXWELL", "AVRO", "DEBEZIUM", "DEBEZIUM_SCHEMALESS", "DEBEZIUM_AVRO");

    private ToKafka() {}

    private record Figures(Sample speed, Sample cpu, Sample bytes, Sample readBack) {
        Figures() {
            this(new Sample(), new Sample(), new Sample(), new Sample());
        }
    }

    static Object[] run(Rig rig) throws Exception {
        Database database = rig.databases().get(0);
        Workload snapshot = database.snapshot(Shape.ORDERS, rig.rows());
        Figures withSchemas = new Figures();
        Figures schemaless = new Figures();
        Map<String, Figures> ours = new LinkedHashMap<>();
        try (KafkaBroker broker = KafkaBroker.create()) {
            Workload workload = snapshot.with(Key.TASK, Task.KAFKA)
                    .with(Key.BROKER, broker.address())
                    .with(Key.REGISTRY, SchemaRegistry.shared().url());
            for (int round = 0; round < rig.runs(); round++) {
                for (String format : FORMATS) {
                    try (Run run = rig.start(Contender.OURS, workload.with(Key.FORMAT, format))) {
                        run.figures();
                        Figures figures = ours.computeIfAbsent(format, first -> new Figures());
                        figures.speed.add(run.await(Figure.ROWS_PER_SECOND));
                        figures.cpu.add(run.await(Figure.CPU_SECONDS_PER_MILLION));
                        figures.bytes.add(run.await(Figure.BYTES_PER_MESSAGE));
                        figures.readBack.add(run.await(Figure.CONSUMED_PER_SECOND));
                    }
                }
                connect(broker, snapshot, "full" + round, true, withSchemas);
                connect(broker, snapshot, "plain" + round, false, schemaless);
            }
        }
        Table table = new Table(
                "Writer",
                "Thousand rows/s written",
                "× Debezium",
                "CPU s per million rows",
                "Bytes of key and value",
                "Thousand rows/s read back");
        ours.forEach((format, figures) -> table.add(
                "`" + format.toLowerCase(Locale.ROOT).replace('_', '-') + "`",
                figures.speed.in(1000),
                figures.speed.median() / (format.equals("DEBEZIUM") ? withSchemas : schemaless).speed.median(),
                figures.cpu.median(),
                figures.bytes.median(),
                figures.readBack.median() / 1000));
        table.add(
                "Debezium on Connect, JSON with schemas",
                withSchemas.speed.in(1000),
                1.0,
                withSchemas.cpu.median(),
                Double.NaN,
                Double.NaN);
        table.add(
                "Debezium on Connect, JSON without",
                schemaless.speed.in(1000),
                1.0,
                schemaless.cpu.median(),
                Double.NaN,
                Double.NaN);
        return new Object[] {table, "From " + database.product().label() + ". " + rig.size()};
    }

    /** Runs Debezium in a fresh worker, with the compression and the batches that our sink has. */
    private static void connect(KafkaBroker broker, Workload snapshot, String prefix, boolean schemas, Figures figures)
            throws InterruptedException {
        TestDatabase sql = snapshot.database().sql();
        String table = (sql.server() instanceof PostgresServer ? "public" : sql.name()) + "."
                + snapshot.trial().get(Key.TABLE);
        long rows = snapshot.trial().rows();
        Topic topic = new Topic(broker, prefix + "." + table);
        try (ConnectWorker worker = ConnectWorker.start(broker, "3g")) {
            Map<String, String> config = worker.debezium(prefix, sql);
            config.putAll(Map.of(
                    "table.include.list",
                    table,
                    "snapshot.mode",
                    "initial_only",
                    "producer.override.compression.type",
                    "lz4",
                    "producer.override.batch.size",
                    "131072"));
            for (String side : List.of("key", "value")) {
                config.put(side + ".converter", "org.apache.kafka.connect.json.JsonConverter");
                config.put(side + ".converter.schemas.enable", Boolean.toString(schemas));
            }
            worker.add(prefix, config);
            long first = awaitSize(worker, prefix, topic, 1);
            long start = System.nanoTime();
            Duration cpu = worker.cpu();
            awaitSize(worker, prefix, topic, rows);
            figures.speed.add((rows - first) * 1e9 / (System.nanoTime() - start));
            figures.cpu.add(worker.cpu().minus(cpu).toNanos() / 1e3 / (rows - first));
        }
    }

    private static long awaitSize(ConnectWorker worker, String connector, Topic topic, long wanted)
            throws InterruptedException {
        for (long size = topic.size(), looks = 0; ; size = topic.size(), looks++) {
            if (size >= wanted) {
                return size;
            } else if (looks % 50 == 49) {
                worker.checkAlive(connector);
            }
            Thread.sleep(200);
        }
    }
}
