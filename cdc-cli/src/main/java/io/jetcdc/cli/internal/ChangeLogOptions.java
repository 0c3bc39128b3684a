package io.jetcdc.cli.internal;

import io.jetcdc.CdcException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code changelog add} and {@code update}. Each overrides the file's key of the same meaning. */
final class ChangeLogOptions {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Up to 50 letters, digits, '-' and '_'.")
    @Nullable
    String name;

    @Option(names = "--file", paramLabel = "FILE", description = "A YAML file, which also has keys for TLS and SASL.")
    @Nullable
    Path file;

    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "Such as postgres://user@host:port/db. The password comes from JET_CDC_PASSWORD or a prompt.")
    @Nullable
    String source;

    @Option(
            names = "--password-secret",
            paramLabel = "SECRET",
            description = "Take the password from this secret, which the members offer.")
    @Nullable
    String passwordSecret;

    @Option(
            names = "--table",
            paramLabel = "PATTERN",
            description = "A table's name, or a regular expression for schema.table. Repeatable, or with commas.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--columns",
            paramLabel = "COLUMN,...",
            description = "Only the key and these: column, table.column or a pattern for schema.table.column.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--no-snapshot", description = "Changes only, without the rows that exist.")
    boolean noSnapshot;

    @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "The brokers to write to.")
    @Nullable
    String kafka;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "json (the default), maxwell, avro, debezium, debezium-schemaless or debezium-avro.")
    @Nullable
    String format;

    @Option(names = "--schema-registry", paramLabel = "URL", description = "The registry that avro needs.")
    @Nullable
    String schemaRegistry;

    @Option(names = "--topic", paramLabel = "TOPIC", description = "The topic (default: NAME.{schema}.{table}).")
    @Nullable
    String topic;

    @Option(names = "--partitions", paramLabel = "N", description = "Those of a new topic (default: the broker's).")
    @Nullable
    String partitions;

    @Option(names = "--map", paramLabel = "NAME", description = "An IMap to write JSON values to, instead of Kafka.")
    @Nullable
    String map;

    @Option(names = "--map-cluster", paramLabel = "[NAME@]HOST:PORT", description = "The map's cluster, if another.")
    @Nullable
    String mapCluster;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Any key of the file but a password. Repeatable.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--dry-run", description = "Print the definition as YAML, secrets masked, and change nothing.")
    boolean dryRun;

    static boolean hasJar() {
        return ChangeLogOptions.class.getResource("/io/jetcdc/kafka/ChangeLogs.class") != null;
    }

    static void requireJar() {
        if (!hasJar()) {
            throw new CdcException(
                    CdcException.Kind.SET_UP, "Change logs need the jar jet-cdc-changelog.", "put it into opt or lib.");
        }
    }
}
