package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcException;
import io.jetcdc.CdcStatus;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.changelog.internal.UnknownChangeLogException;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.cli.internal.report.ChangeLogReport;
import io.jetcdc.cli.internal.report.StatusJson;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.spi.SecretReferences;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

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
        if (options.file == null
                && (options.name == null
                        || options.source == null
                        || options.tables.isEmpty()
                        || (options.kafka == null && options.map == null))) {
            throw new IllegalArgumentException("Give NAME, --source, --table and either --kafka or --map; or --file");
        }
        ChangeLogDefinition given = read(options.file).with(settingsOf(options)).complete();
        if (options.dryRun) {
            out.print(DefinitionFile.write(given.masked()));
            return;
        }
        ChangeLogDefinition definition = withPassword(given);
        print(manager -> report(manager.add(definition), manager.status(definition.name())));
    }

    void update(ChangeLogOptions options, boolean newPassword) throws InterruptedException, TimeoutException {
        if (options.name == null && options.file == null) {
            throw new IllegalArgumentException("Give NAME and what is to change, or --file");
        } else if (newPassword && options.passwordSecret != null) {
            throw new IllegalArgumentException("Give either --new-password or --password-secret");
        }
        ChangeLogDefinition given = read(options.file).with(settingsOf(options));
        print(manager -> {
            String name = given.name();
            ChangeLogDefinition changes = newPassword && !options.dryRun
                    ? given.with(
                            Setting.PASSWORD,
                            Passwords.of(manager.definition(name).with(given).url()))
                    : given;
            UnaryOperator<ChangeLogDefinition> edit =
                    options.file == null ? old -> old.with(changes) : changes::orPasswordOf;
            return options.dryRun
                    ? DefinitionFile.write(edit.apply(manager.definition(name))
                                    .complete()
                                    .masked())
                            .stripTrailing()
                    : report(manager.update(name, edit), manager.status(name));
        });
    }

    void export(String name) throws InterruptedException, TimeoutException {
        String yaml = connected(manager -> manager.export(name));
        out.print(yaml);
    }

    int list(boolean json) throws InterruptedException, TimeoutException {
        List<ChangeLogStatus> all = connected(ChangeLogManager::statuses);
        out.println(json ? JsonValues.toJson(all.stream().map(StatusJson::of).toList()) : ChangeLogReport.table(all));
        List<ChangeLogStatus> down =
                all.stream().filter(ChangeLogStatus::isDown).toList();
        warn(down.stream()
                .map(status -> status.name() + ": " + status.explanation())
                .toList());
        return down.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    int info(String name, boolean json) throws InterruptedException, TimeoutException {
        ChangeLogStatus status = connected(manager -> manager.status(name));
        out.println(json ? JsonValues.toJson(StatusJson.of(status)) : ChangeLogReport.details(status));
        return status.isDown() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    void pause(String name) throws InterruptedException, TimeoutException {
        print(manager -> {
            manager.pause(name);
            return ChangeLogReport.summary(manager.status(name));
        });
    }

    int resume(String name) throws InterruptedException, TimeoutException {
        ChangeLogStatus status = connected(manager -> {
            manager.resume(name);
            return manager.status(name);
        });
        out.println(ChangeLogReport.summary(status));
        return status.phase() == null || status.phase() == CdcStatus.Phase.RECONNECTING
                ? ExitCode.SOFTWARE
                : ExitCode.OK;
    }

    void remove(RemovalOptions options) throws InterruptedException, TimeoutException {
        String name = options.name;
        if (options.source != null || options.file != null) {
            removeForgotten(options);
            return;
        }
        try {
            warn(connected(manager -> manager.remove(name, options.detach)));
        } catch (UnknownChangeLogException e) {
            throw new CdcException(
                    e.getMessage() + ". To drop the slot of one that it has forgotten, add --source URL", e);
        }
        out.println(name
                + (options.detach ? " is detached. A slot or stream of it stays, and keeps the log." : " is removed."));
    }

    private void removeForgotten(RemovalOptions options) throws InterruptedException, TimeoutException {
        if (options.detach) {
            throw new IllegalArgumentException("--detach drops nothing, so it takes neither --source nor --file");
        }
        ChangeLogDefinition given = read(options.file).with(Setting.NAME, options.name);
        given = with(with(given, Setting.URL, options.source), Setting.SERVERS, options.kafka);
        ChangeLogDefinition known = withPassword(withSecret(given, options.passwordSecret));
        warn(connected(manager -> manager.removeForgotten(known)));
        out.println(known.url() + " keeps no slot for " + options.name + " now.");
    }

    private String report(ChangeLogManager.Applied applied, ChangeLogStatus status) {
        warn(applied.warnings());
        return ChangeLogReport.summary(status)
                + (applied.tables().isEmpty()
                        ? ""
                        : "\nTables: " + ChangeLogReport.printable(String.join(", ", applied.tables())))
                + (applied.changed() ? "" : "\nIt had this definition already, so nothing has changed.");
    }

    /** Tells whether the map or the topics equal the database in the end. */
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
                        ? "The destination equals the database."
                        : "The destination differs from the database: %s missing, %s stale, %s extra%s."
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

    private static ChangeLogDefinition read(@Nullable Path file) {
        return file == null ? ChangeLogDefinition.EMPTY : DefinitionFile.read(file, System::getenv);
    }

    private static ChangeLogDefinition withPassword(ChangeLogDefinition given) {
        return given.has(Setting.PASSWORD) ? given : given.with(Setting.PASSWORD, Passwords.of(given.url()));
    }

    private static ChangeLogDefinition withSecret(ChangeLogDefinition given, @Nullable String secret) {
        return secret == null ? given : given.with(Setting.PASSWORD, SecretReferences.named(secret));
    }

    private static ChangeLogDefinition settingsOf(ChangeLogOptions options) {
        ChangeLogDefinition definition = with(ChangeLogDefinition.EMPTY, Setting.NAME, options.name);
        definition = withSecret(definition, options.passwordSecret);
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
        definition = with(definition, Setting.MAP_CLUSTER, options.mapCluster);
        ChangeLogDefinition set = ChangeLogDefinition.EMPTY;
        for (Map.Entry<String, String> setting : options.settings.entrySet()) {
            set = set.with(setting.getKey(), setting.getValue());
        }
        if (set.exposesSecret()) {
            throw new IllegalArgumentException("--set must not hold a password, which other users could see: put it"
                    + " into --file, or name it as ${secret:NAME}");
        }
        return definition.with(set);
    }

    private static ChangeLogDefinition with(ChangeLogDefinition definition, Setting setting, @Nullable String value) {
        return value == null ? definition : definition.with(setting, value);
    }
}
