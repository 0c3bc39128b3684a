package io.jetcdc.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** An archive, unpacked as a user would, and the processes started from it. */
final class Installation implements AutoCloseable {

    private final Path folder;
    private final Path home;
    private final List<Process> processes = new ArrayList<>();

    private Installation(Path folder, String name, Path archiveFolder) throws IOException, InterruptedException {
        this.folder = folder;
        this.home = Files.createDirectory(folder.resolve(name));
        Path archive = only(archiveFolder, ".*\\.tar\\.gz");
        Process tar = new ProcessBuilder(
                        "tar", "-xzf", archive.toString(), "--strip-components=1", "-C", home.toString())
                .redirectErrorStream(true)
                .start();
        String complaints = new String(tar.getInputStream().readAllBytes(), UTF_8);
        assertThat(tar.waitFor()).as(complaints).isZero();
    }

    static Installation ofJetCdc(Path folder) throws IOException, InterruptedException {
        return new Installation(folder, "my jet cdc", Path.of("target"));
    }

    static Installation ofArchiveIn(Path folder, Path archiveFolder) throws IOException, InterruptedException {
        return new Installation(folder, "other jet cdc", archiveFolder);
    }

    static Installation ofHazelcast(Path folder) throws IOException, InterruptedException {
        return new Installation(folder, "hazelcast", Path.of("target/slim"));
    }

    void addToLib(Path opt, String... modules) throws IOException {
        for (String module : modules) {
            Path jar = only(opt, "jet-cdc-" + module + "-.*");
            Files.copy(jar, home.resolve("lib").resolve(jar.getFileName()));
        }
    }

    /** Copies these modules' jars from opt to lib and empties opt, so that they must do on their own. */
    void keepOnly(String... modules) throws IOException {
        addToLib(home.resolve("opt"), modules);
        for (Path jar : files(home.resolve("opt"))) {
            Files.delete(jar);
        }
    }

    ProcessBuilder script(String name, String... arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(home.resolve("bin").resolve(name).toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put(
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages");
        builder.environment().put("HZ_PHONE_HOME_ENABLED", "false");
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    /** Returns a shell that stands in the installation's folder. */
    ProcessBuilder shell(String commands) {
        return script("jet-cdc").command("sh", "-ec", commands).directory(home.toFile());
    }

    Path home() {
        return home;
    }

    ProcessBuilder command(String password, String... arguments) {
        ProcessBuilder builder = script("jet-cdc", arguments);
        builder.environment().put("JET_CDC_PASSWORD", password);
        return builder;
    }

    /** Starts a process whose output the caller reads. */
    Process startPiped(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    Run start(ProcessBuilder builder) throws IOException {
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        return new Run(startPiped(builder.redirectOutput(out.toFile()).redirectError(err.toFile())), out, err);
    }

    Run start(String password, String... arguments) throws IOException {
        return start(command(password, arguments));
    }

    @Override
    public void close() {
        for (Process process : processes) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static Path only(Path folder, String pattern) throws IOException {
        List<Path> found = files(folder).stream()
                .filter(file -> file.getFileName().toString().matches(pattern))
                .toList();
        assertThat(found).as(pattern).hasSize(1);
        return found.get(0);
    }

    record Run(Process process, Path outFile, Path errFile) {

        String out() throws IOException {
            return new String(Files.readAllBytes(outFile), UTF_8);
        }

        String err() throws IOException {
            return new String(Files.readAllBytes(errFile), UTF_8);
        }

        Run exitsWith(int status) throws IOException, InterruptedException {
            assertThat(process.waitFor())
                    .as("exit status after:%n%s%s", out(), err())
                    .isEqualTo(status);
            return this;
        }

        void prints(String text) throws Exception {
            Callable<String> printed = () -> out() + err();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !process.isAlive() || printed.call().contains(text));
            assertThat(printed.call()).contains(text);
        }
    }
}
