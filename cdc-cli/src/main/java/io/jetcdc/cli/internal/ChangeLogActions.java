package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What the commands on change logs do. */
final class ChangeLogActions {
    private static final int SHOWN_KEYS = 20;

    private interface Action<T> {
        T run(ChangeLogManager manager) throws InterruptedException, TimeoutException;
    }

    private final ClusterOptions cluster;
    private final PrintWriter out;
    private final PrintWriter err;

    ChangeLogActions(ClusterOptions cluster, CommandLine line) {
        this.cluster = cluster;
        this.out = line.getOut();
        this.err = line.getErr();
    }

    void add(ChangeLogOptions options) throws InterruptedException, TimeoutException {
        ChangeLogDefinition given = definitionOf(options);
        if (options.dryRun) {
            out.print(DefinitionFile.write(given.masked()));
            return;
        }
        ChangeLogDefinition definition =
                given.has(Setting.PASSWORD) ? given : given.with(Setting.PASSWORD, Passwords.of(given.url()));
        print(manager -> {
            warn(manager.add(definition));
            return ChangeLogReport.summary(manager.info(definition.name()));
        });
    }

    void list(boolean json) throws InterruptedException, TimeoutException {
        print(manager -> json ? ChangeLogReport.json(manager.list()) : ChangeLogReport.table(manager.list()));
    }

    void info(String name, boolean json) throws InterruptedException, TimeoutException {
        print(manager -> json ? ChangeLogReport.json(manager.info(name)) : ChangeLogReport.details(manager.info(name)));
    }

    void pause(String name) throws InterruptedException, TimeoutException {
        print(manager -> {
            manager.pause(name);
            return ChangeLogReport.summary(manager.info(name));
        });
    }

    void resume(String name) throws InterruptedException, TimeoutException {
        print(manager -> {
            manager.resume(name);
            return ChangeLogReport.summary(manager.info(name));
        });
    }

    void remove(String name, boolean detach) throws InterruptedException, TimeoutException {
        warn(connected(manager -> manager.remove(name, detach)));
        out.println(
                name + (detach ? " is detached. A slot or stream of it stays, and keeps the log." : " is removed."));
    }

    /** Tells whether the map equals the database in the end. */
    boolean verify(String name, boolean repair, Duration timeout) throws InterruptedException, TimeoutException {
        return connected(manager -> {
            Verification result = report(manager.verify(name, false, timeout));
            if (repair && !result.isEqual()) {
                out.println("Repairing...");
                result = report(manager.verify(name, true, timeout));
            }
            return result.isEqual();
        });
    }

    private Verification report(Verification result) {
        report("missing", result.missing());
        report("stale", result.stale());
        report("extra", result.extra());
        out.println(
                result.isEqual()
                        ? "The map equals the database."
                        : "The map differs from the database: %s missing, %s stale, %s extra%s."
                                .formatted(
                                        result.missing().size(),
                                        result.stale().size(),
                                        result.extra().size(),
                                        result.complete() ? "" : ", and perhaps more"));
        return result;
    }

    private void report(String kind, List<Object> keys) {
        keys.stream().map(String::valueOf).sorted().limit(SHOWN_KEYS).forEach(key -> out.println(kind + " " + key));
        if (keys.size() > SHOWN_KEYS) {
            out.println(kind + " ... and " + (keys.size() - SHOWN_KEYS) + " more");
        }
    }

    private void warn(List<String> warnings) {
        warnings.forEach(warning -> err.println("jet-cdc: " + warning));
    }

    private void print(Action<String> action) throws InterruptedException, TimeoutException {
        out.println(connected(action));
    }

    private <T> T connected(Action<T> action) throws InterruptedException, TimeoutException {
        HazelcastInstance client = cluster.connect();
        try {
            return action.run(new ChangeLogManager(client));
        } finally {
            client.shutdown();
        }
    }

    private static ChangeLogDefinition definitionOf(ChangeLogOptions options) {
        if (options.file == null
                && (options.name == null
                        || options.source == null
                        || options.tables.isEmpty()
                        || (options.kafka == null && options.map == null))) {
            throw new IllegalArgumentException("Give NAME, --source, --table and either --kafka or --map; or --file");
        }
        ChangeLogDefinition definition =
                options.file == null ? ChangeLogDefinition.EMPTY : DefinitionFile.read(options.file, System::getenv);
        definition = with(definition, Setting.NAME, options.name);
        definition = with(definition, Setting.URL, options.source);
        definition = options.tables.isEmpty() ? definition : definition.with(Setting.TABLES, options.tables);
        definition = options.columns.isEmpty() ? definition : definition.with(Setting.COLUMNS, options.columns);
        definition = with(definition, Setting.SNAPSHOT, options.noSnapshot ? "false" : null);
        definition = with(definition, Setting.SERVERS, options.kafka);
        definition = with(definition, Setting.FORMAT, options.format);
        definition = with(definition, Setting.SCHEMA_REGISTRY, options.schemaRegistry);
        definition = with(definition, Setting.TOPIC, options.topic);
        definition = with(definition, Setting.PARTITIONS, options.partitions);
        definition = with(definition, Setting.MAP, options.map);
        return with(definition, Setting.MAP_CLUSTER, options.mapCluster).complete();
    }

    private static ChangeLogDefinition with(ChangeLogDefinition definition, Setting setting, @Nullable String value) {
        return value == null ? definition : definition.with(setting, value);
    }
}
