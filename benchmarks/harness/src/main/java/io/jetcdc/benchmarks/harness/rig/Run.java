package io.jetcdc.benchmarks.harness.rig;

import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Trial;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A contender at work in a JVM of its own. */
public final class Run implements AutoCloseable {
    private static final int LIMIT_MINUTES = 6;
    private static final Path OUTPUT = Path.of("benchmarks", "target");

    // The same for every contender. The modules are those that Hazelcast asks for.
    private static final List<String> JVM = List.of(
            // The first touch of a page can cost more than the rows that fill it, above all in a virtual machine.
            "-XX:+AlwaysPreTouch",
            "-XX:+UseTransparentHugePages",
            "-Duser.timezone=UTC",
            "-Djava.util.logging.config.file=config/test-logging.properties",
            "--add-modules=java.se",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.management/sun.management=ALL-UNNAMED",
            "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");

    private static final List<Process> STARTED = new CopyOnWriteArrayList<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Process::destroyForcibly)));
    }

    private final Workload workload;
    private final String name;
    private final Process process;
    private final BufferedReader lines;
    private final Map<Figure, Double> figures = new EnumMap<>(Figure.class);

    Run(Contender contender, Workload workload, boolean profile) throws IOException {
        this.workload = workload;
        Trial trial = workload.trial().with(Trial.Key.VARIANT, contender.variant());
        name = (workload.database().product() + "-" + trial.task() + "-" + trial.shape() + "-" + contender)
                .toLowerCase(Locale.ROOT);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM);
        command.addAll(List.of("-Xms" + trial.heap(), "-Xmx" + trial.heap()));
        if (profile) {
            command.add("-XX:+UnlockDiagnosticVMOptions");
            command.add("-XX:+DebugNonSafepoints");
            command.add("-XX:StartFlightRecording=settings=profile,filename=" + OUTPUT.resolve(name + ".jfr"));
        }
        Path target = contender.target();
        String classPath =
                target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("classpath"));
        command.addAll(List.of("-cp", classPath, contender.mainClass()));

        Files.createDirectories(OUTPUT);
        workload.database().beforeRun(trial);
        process = new ProcessBuilder(command).redirectError(log().toFile()).start();
        STARTED.add(process);
        process.onExit().orTimeout(LIMIT_MINUTES, TimeUnit.MINUTES).whenComplete((ended, late) -> {
            if (late != null) {
                process.toHandle().destroyForcibly();
            }
        });
        lines = process.inputReader();
        try (OutputStream in = process.getOutputStream()) {
            trial.send(in);
        }
    }

    /** Waits until the contender has reported a figure. */
    public double await(Figure figure) throws IOException {
        Double value = figures.get(figure);
        while (value == null) {
            if (!readLine()) {
                throw failure("ended without " + figure);
            }
            value = figures.get(figure);
        }
        return value;
    }

    /** Waits for the end and returns all that the contender reported. */
    public Map<Figure, Double> figures() throws IOException, InterruptedException {
        boolean more = true;
        while (more) {
            more = readLine();
        }
        if (process.waitFor() != 0) {
            throw failure("failed, or took more than " + LIMIT_MINUTES + " minutes");
        }
        StringBuilder summary = new StringBuilder(LocalTime.now().withNano(0) + " " + name);
        figures.forEach((figure, value) -> {
            if (figure != Figure.CHECKSUM && figure != Figure.WARM) {
                summary.append(String.format(Locale.ROOT, " %s=%.2f", figure, value));
            }
        });
        System.err.println(summary.toString().toLowerCase(Locale.ROOT));
        return figures;
    }

    /** As {@link #figures()}, but fails unless the contender saw exactly the workload's rows. */
    public Map<Figure, Double> verified() throws IOException, InterruptedException {
        if (await(Figure.CHECKSUM) != Figure.checksum(workload.checksum())) {
            throw failure("gave rows that differ from those written");
        }
        return figures();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        STARTED.remove(process);
        workload.database().afterRun();
    }

    private boolean readLine() throws IOException {
        String line = lines.readLine();
        if (line != null && line.startsWith(Figure.PREFIX)) {
            String[] words = line.split(" ");
            figures.put(Figure.valueOf(words[1]), Double.valueOf(words[2]));
        }
        return line != null;
    }

    private Path log() {
        return OUTPUT.resolve(name + ".log");
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException(name + " " + what + ". Its log is " + log());
    }
}
