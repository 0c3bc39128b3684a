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

    @Command(description = "Starts a change log, or goes on from the position that Kafka holds under its name.")
    void add(@Mixin ChangeLogOptions options, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).add(options);
    }

    @Command(description = "Shows the state, phase, progress and lag of every change log.")
    void list(@Option(names = "--json", description = JSON) boolean json, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).list(json);
    }

    @Command(description = "Shows one change log, and why it failed if it did.")
    void info(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--json", description = JSON) boolean json,
            @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).info(name, json);
    }

    @Command(description = "Commits what was read and stops reading. The database keeps its log meanwhile.")
    void pause(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).pause(name);
    }

    @Command(description = "Goes on after a pause or a failure.")
    void resume(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).resume(name);
    }

    @Command(description = "Ends a change log, and drops its slot, publication or stream and its position.")
    void remove(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--detach", description = "Drop nothing, so that it can be added again and go on.")
                    boolean detach,
            @Mixin ClusterOptions cluster)
            throws InterruptedException, TimeoutException {
        actions(cluster).remove(name, detach);
    }

    private ChangeLogActions actions(ClusterOptions cluster) {
        ChangeLogOptions.requireJar();
        return new ChangeLogActions(cluster, spec.commandLine());
    }
}
