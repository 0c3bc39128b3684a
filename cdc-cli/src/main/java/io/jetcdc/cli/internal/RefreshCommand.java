package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.ChangeLogJob;
import io.jetcdc.cli.internal.report.TableRefresh;
import io.jetcdc.internal.spi.url.TypedNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "refresh", description = "Has a running change log or job read tables again, and waits for that.")
final class RefreshCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "NAME", description = "A change log, or else a Jet job.")
    private String name = "";

    @Option(
            names = "--table",
            required = true,
            paramLabel = "PATTERN",
            description = "A table's name, or a regular expression for schema.table. Repeatable, or with commas.")
    private List<String> tables = new ArrayList<>();

    @Mixin
    private TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws InterruptedException {
        List<String> names = TypedNames.split("--table", tables);
        Duration patience = timeout.duration();
        HazelcastInstance client = cluster.connect();
        try {
            TableRefresh.run(CdcControl.of(client, job(client)), names, patience);
        } catch (TimeoutException e) {
            throw new CdcException("The refresh is not done after " + patience.toSeconds() + " s. It goes on", e);
        } finally {
            client.shutdown();
        }
        spec.commandLine().getOut().println(name + " has read " + String.join(", ", tables) + " again.");
        return 0;
    }

    private Job job(HazelcastInstance client) {
        // The prefix is a constant, so this works without the jar of change logs.
        for (String jobName : List.of(ChangeLogJob.PREFIX + name, name)) {
            Job job = client.getJet().getJob(jobName);
            if (job != null && job.getStatus() == JobStatus.SUSPENDED) {
                throw new CdcException("'" + name + "' is paused or has failed: resume it first");
            } else if (job != null && !job.getStatus().isTerminal()) {
                return job;
            }
        }
        throw new CdcException("No change log or job named '" + name + "' is running");
    }
}
