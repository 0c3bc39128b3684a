package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.cli.internal.report.FailureText;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "submit",
        description = "Runs a jar's main class, whose Hazelcast.bootstrappedInstance() is the cluster.")
final class SubmitCommand implements Callable<Integer> {

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = {"-n", "--name"},
            paramLabel = "NAME",
            description = "The job's name.")
    private @Nullable String name;

    @Option(
            names = {"-c", "--class"},
            paramLabel = "CLASS",
            description = "The main class, if the manifest has none.")
    private @Nullable String mainClass;

    @Option(
            names = {"-s", "--snapshot"},
            paramLabel = "NAME",
            description = "An exported snapshot to start from.")
    private @Nullable String snapshot;

    @Parameters(index = "0", paramLabel = "JAR", description = "The job's own classes. Options come before it.")
    private Path jar = Path.of("");

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Arguments for the main class.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, ReflectiveOperationException {
        if (!Files.isRegularFile(jar)) {
            throw new IllegalArgumentException("There is no file " + jar);
        }
        HazelcastInstance observer = cluster.connect();
        try {
            Set<Long> before =
                    observer.getJet().getJobs().stream().map(Job::getId).collect(Collectors.toSet());
            runJar();
            List<Job> jobs = observer.getJet().getJobs().stream()
                    .filter(job -> !before.contains(job.getId()))
                    .toList();
            if (jobs.isEmpty()) {
                spec.commandLine().getErr().println(jar.getFileName() + " started no new job");
            }
            jobs.forEach(this::report);
            return 0;
        } finally {
            observer.shutdown();
        }
    }

    private void runJar() throws IOException, ReflectiveOperationException {
        JetInternals.submitJar(
                cluster::connect,
                jar.toAbsolutePath().toString(),
                snapshot,
                name,
                mainClass,
                arguments,
                failure -> spec.commandLine().getErr().println("jet-cdc: " + FailureText.describeInJava(failure)));
    }

    private void report(Job job) {
        JobStatus status = job.getStatus();
        if (status == JobStatus.FAILED && !job.isUserCancelled()) {
            job.join();
        }
        String label = Objects.requireNonNullElse(job.getName(), job.getIdString());
        spec.commandLine().getOut().println("Job " + label + " is " + status);
    }
}
