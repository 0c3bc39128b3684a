package io.jetcdc.testkit.server;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.awaitility.Awaitility;

/** Java programs that the build has fetched as archives, and how to run one. */
public final class Programs {
    private Programs() {}

    /** Returns the folder into which the archive of an artifact is unpacked. */
    public static Path unpacked(String artifactId) {
        return Unchecked.get(() -> {
            // The archives lie beside this module's classes or its jar.
            Path archives = Path.of(Programs.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolveSibling("programs");
            try (Stream<Path> files = Files.list(archives)) {
                Path archive = files.filter(
                                file -> file.getFileName().toString().startsWith(artifactId + "-"))
                        .findFirst()
                        .orElseThrow(() -> Skip.because("The build has not fetched " + artifactId + ": add -Ptools"));
                return Folders.once(
                        Binaries.cache(Product.MYSQL)
                                .resolve("programs")
                                .resolve(archive.getFileName().toString().replace(".tar.gz", "")),
                        folder ->
                                PackagedBinaries.unpackTar(new GZIPInputStream(Files.newInputStream(archive)), folder));
            }
        });
    }

    /** Returns the start of a command for a JVM: tuned for a short life if this one is, as in tests but not in benchmarks. */
    static List<String> java(String... options) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        List<String> own = ManagementFactory.getRuntimeMXBean().getInputArguments();
        if (own.contains("-XX:TieredStopAtLevel=1")) {
            own.stream().filter(option -> option.startsWith("-XX:")).forEach(command::add);
        }
        command.addAll(List.of(options));
        return command;
    }

    static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Waits until a process that has been started serves. */
    static void awaitReady(String name, LocalProcess process, Callable<Boolean> ready) {
        Awaitility.await(name)
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .atMost(Duration.ofMinutes(3))
                .until(() -> !process.isRunning() || ready.call());
        if (!process.isRunning()) {
            throw new IllegalStateException(name + " did not start:\n" + process.log());
        }
    }
}
