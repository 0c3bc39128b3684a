package io.jetcdc.cli.internal;

import io.jetcdc.CdcException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "verify", description = "Compares a change log's IMap with the database. Exits with 0 only if equal.")
final class VerifyCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "NAME", description = "A running change log that writes to an IMap.")
    private String name = "";

    @Option(names = "--repair", description = "Mend the differences, and compare again.")
    private boolean repair;

    @Mixin
    private TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws InterruptedException {
        ChangeLogOptions.requireJar();
        try {
            return new ChangeLogActions(cluster, spec.commandLine()).verify(name, repair, timeout.duration()) ? 0 : 1;
        } catch (TimeoutException e) {
            throw new CdcException(
                    "The comparison is not done after " + timeout.duration().toSeconds() + " s", e);
        }
    }
}
