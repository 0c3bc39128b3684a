package io.jetcdc.cli.internal;

import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Names no class of the jar of change logs, so that the help works without it. */
@Command(name = "changelog", description = "Copies tables to Kafka topics or to an IMap, as a job of a cluster.")
final class ChangeLogCommand {
    private static final String JSON = "Print JSON.";

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Command(description = "Checks and starts a change log. Repeating it changes nothing.")
    void add(@Mixin ChangeLogOptions options, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).add(options);
    }

    @Command(description = "Changes a change log in place. Options replace their settings, and --file all of them.")
    void update(
            @Mixin ChangeLogOptions options,
            @Option(names = "--new-password", description = "Take another from JET_CDC_PASSWORD or a prompt.")
                    boolean newPassword,
            @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).update(options, newPassword);
    }

    @Command(description = "Prints a change log's YAML, with passwords sealed, for 'add --file' or 'update --file'.")
    void export(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).export(name);
    }

    @Command(description = "Shows every change log. Exits with 1 if one has failed or stopped.")
    int list(@Option(names = "--json", description = JSON) boolean json, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        return actions(cluster).list(json);
    }

    @Command(description = "Shows one change log with its tables. Exits with 1 if it has failed or stopped.")
    int info(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--json", description = JSON) boolean json,
            @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        return actions(cluster).info(name, json);
    }

    @Command(description = "Commits what was read and stops reading. The database keeps its log meanwhile.")
    void pause(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).pause(name);
    }

    @Command(description = "Goes on after a pause or a failure. Exits with 0 only once it reads.")
    int resume(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        return actions(cluster).resume(name);
    }

    @Command(description = "Ends a change log, and drops its slot, publication or stream and its position.")
    void remove(@Mixin RemovalOptions options, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).remove(options);
    }

    private ChangeLogActions actions(ClusterOptions cluster) {
        ChangeLogOptions.requireJar();
        return new ChangeLogActions(cluster, spec.commandLine());
    }
}
