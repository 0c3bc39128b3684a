package io.jetcdc.cli.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code changelog remove}. */
final class RemovalOptions {
    @Parameters(paramLabel = "NAME")
    String name = "";

    @Option(names = "--detach", description = "Drop nothing, so that it can be added again and go on.")
    boolean detach;

    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "For a change log that the cluster does not know: the database that has its slot.")
    @Nullable
    String source;

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "With --source: the brokers that have its position.")
    @Nullable
    String kafka;

    @Option(names = "--password-secret", paramLabel = "SECRET", description = "With --source: the password's secret.")
    @Nullable
    String passwordSecret;

    @Option(names = "--file", paramLabel = "FILE", description = "Its YAML, in place of --source and --kafka.")
    @Nullable
    Path file;
}
