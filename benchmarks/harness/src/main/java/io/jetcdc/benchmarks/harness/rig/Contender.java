package io.jetcdc.benchmarks.harness.rig;

import java.nio.file.Path;

/** A product, or one way of using it, with the Maven module that holds its class path. */
public enum Contender {
    OURS("Jet CDC", "ours", "DIRECT"),
    OURS_DEBEZIUM("Jet CDC, Debezium engine", "ours", "DEBEZIUM"),
    INCUMBENT("Hazelcast CDC 5.5", "peers/incumbent", ""),
    DEBEZIUM("Debezium embedded", "peers/debezium", ""),
    FLINK("Flink CDC", "peers/flink", ""),
    DRIVER("Bare driver", "peers/drivers", "stream"),
    DRIVER_COPY("Bare driver, copy of the slot", "peers/drivers", "copy");

    private final String label;
    private final String module;
    private final String variant;

    Contender(String label, String module, String variant) {
        this.label = label;
        this.module = module;
        this.variant = variant;
    }

    public String label() {
        return label;
    }

    Path target() {
        return Path.of("benchmarks", module, "target");
    }

    String mainClass() {
        return "io.jetcdc.benchmarks." + Path.of(module).getFileName() + ".Main";
    }

    String variant() {
        return variant;
    }
}
