package io.jetcdc.benchmarks.harness.section;

import io.jetcdc.benchmarks.harness.report.Page;
import io.jetcdc.benchmarks.harness.rig.Rig;
import java.util.Locale;

/** The parts of the benchmark, in their default order. Those that leave the servers busy or crowded come last. */
public enum Section {
    THROUGHPUT,
    WARM,
    TLS,
    MAP,
    CLUSTER,
    LATENCY,
    WAITS,
    CONTROL,
    REFRESH,
    MICRO,
    KAFKA,
    TAGGING,
    COST,
    SUSTAINED,
    SCALE,
    VIEWS,
    START;

    public void run(Rig rig, Page page) throws Exception {
        Object[] blocks = switch (this) {
            case THROUGHPUT -> Throughput.cold(rig, page);
            case WARM -> Throughput.warm(rig);
            case TLS -> Tls.run(rig);
            case CLUSTER -> Cluster.run(rig);
            case WAITS -> Waits.run(rig);
            case MAP -> ToMap.run(rig);
            case LATENCY -> Latency.run(rig);
            case CONTROL -> Control.run(rig);
            case REFRESH -> Refresh.run(rig);
            case VIEWS -> Views.run(rig);
            case MICRO -> Micro.run();
            case KAFKA -> ToKafka.run(rig);
            case TAGGING -> Tagging.run(rig);
            case START -> Start.run(rig);
            case COST -> Cost.run(rig);
            case SUSTAINED -> Sustained.run(rig);
            case SCALE -> Scale.run(rig);
        };
        page.put(toString(), blocks);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
