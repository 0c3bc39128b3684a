package io.jetcdc.cli.internal;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Finding;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "tail", description = "Prints a database's rows, then its changes, as JSON lines. Needs no cluster.")
final class TailCommand implements Callable<Integer> {

    private static final Logger SOURCE_LOG = Logger.getLogger("io.jetcdc");
    private static final Duration POLL = Duration.ofMillis(100);

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SourceArguments source = new SourceArguments();

    @Option(names = "--no-snapshot", description = "Print changes only.")
    private boolean noSnapshot;

    @Option(names = "--snapshot-only", description = "Print the existing rows, then end.")
    private boolean snapshotOnly;

    @Override
    public Integer call() {
        StreamSource<ChangeRecord> stream = build();
        if (!SOURCE_LOG.isLoggable(Level.WARNING)) {
            SOURCE_LOG.setLevel(Level.WARNING);
        }
        for (Handler handler : Logger.getLogger("").getHandlers()) {
            handler.setFilter(entry -> {
                entry.setMessage(source.reword(String.valueOf(entry.getMessage())));
                return true;
            });
        }
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        // Before anything is created, so that a refusal leaves nothing to clean up. The source logs the warnings.
        List<Finding> problems = CdcSources.captureOf(stream).check().stream()
                .filter(Finding::fatal)
                .toList();
        if (!problems.isEmpty()) {
            problems.forEach(problem -> CheckCommand.print(problem, source, err));
            return ExitCode.SOFTWARE;
        }
        TailProgress progress = new TailProgress(err);
        try (TemporaryCapture capture = new TemporaryCapture(stream, err)) {
            StandaloneRun<ChangeRecord> run = capture.run();
            // checkError flushes, and is true once the reader of a pipe has gone.
            while (!run.isComplete() && !out.checkError()) {
                for (ChangeRecord change : capture.poll(POLL)) {
                    out.append(change.toJson()).append('\n');
                    progress.count(change);
                }
                progress.report(run);
            }
            if (run.isComplete()) {
                progress.endSnapshot();
            }
            return out.checkError() ? ExitCode.SOFTWARE : ExitCode.OK;
        }
    }

    private StreamSource<ChangeRecord> build() {
        if (noSnapshot && snapshotOnly) {
            throw new IllegalArgumentException("--no-snapshot with --snapshot-only leaves nothing to print: keep one");
        }
        // A name of its own, so that it shares no slot or publication with a job or another tail.
        var builder = source.builder("tail_" + UUID.randomUUID().toString().substring(0, 8));
        if (noSnapshot || snapshotOnly) {
            builder.setStartMode(noSnapshot ? StartMode.STREAM_ONLY : StartMode.SNAPSHOT_ONLY);
        }
        StreamSource<ChangeRecord> built = builder.build();
        return CdcSources.of(built.name(), CdcSources.captureOf(built).temporary());
    }
}
