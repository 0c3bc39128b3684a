package io.jetcdc.cli.internal;

import io.jetcdc.CdcException;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Says whether a database is ready for capture, and what would make it so.")
final class CheckCommand implements Callable<Integer> {

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SourceArguments source = new SourceArguments();

    @Override
    public Integer call() {
        Capture<?> capture = CdcSources.captureOf(source.builder("check").build());
        List<Finding> findings = new ArrayList<>(capture.check());
        try {
            findings.addAll(capture.leftovers());
        } catch (CdcException expected) {
            // The server cannot be asked, which is among the findings.
        }
        PrintWriter out = spec.commandLine().getOut();
        findings.forEach(finding -> print(finding, source, out));
        Finding.wayAround(findings).map(source::reword).ifPresent(out::println);
        long problems = findings.stream().filter(Finding::fatal).count();
        if (problems > 0) {
            out.println(source.url() + " is not ready: " + problems + (problems == 1 ? " problem." : " problems."));
            return ExitCode.SOFTWARE;
        }
        out.println(source.url() + " is ready for capture.");
        return ExitCode.OK;
    }

    static void print(Finding finding, SourceArguments source, PrintWriter out) {
        out.println((finding.fatal() ? "PROBLEM  " : "WARNING  ") + source.reword(finding.problem()));
        out.println("  Remedy: " + source.reword(finding.remedy()));
    }
}
