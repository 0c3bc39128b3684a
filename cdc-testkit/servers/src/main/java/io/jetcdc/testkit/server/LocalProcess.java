package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A server that is a child process of this JVM and never outlives it. */
final class LocalProcess implements ServerRuntime {

    // Its input ends when the JVM does, however that dies. The last line read is the server's process id, if any.
    private static final String WATCHDOG = """
            trap '' INT TERM HUP
            while read -r line; do pid=$line; done
            [ -n "$pid" ] && kill -s "$2" "$pid" && sleep 2
            rm -rf "$1"
            """;

    private final Path folder;
    private final int port;
    private final List<String> command;
    private final String quitSignal;
    private final Process watchdog;
    private @Nullable Process process;

    /** Takes over {@code folder}; {@code quitSignal} is the quickest way to end the server without leftovers. */
    LocalProcess(Path folder, int port, List<String> command, String quitSignal) throws IOException {
        this.folder = folder;
        this.port = port;
        this.command = List.copyOf(command);
        this.quitSignal = quitSignal;
        this.watchdog = Commands.builder(List.of("sh", "-c", WATCHDOG, "watchdog", folder.toString(), quitSignal))
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public synchronized void start() {
        Unchecked.run(() -> {
            Process started = Commands.builder(command)
                    .redirectOutput(Redirect.appendTo(logFile().toFile()))
                    .start();
            process = started;
            tellWatchdog(Long.toString(started.pid()));
        });
    }

    @Override
    public synchronized void stop(String signal) {
        Process running = process;
        if (running == null) {
            return;
        }
        Unchecked.run(() -> {
            List<ProcessHandle> children = running.descendants().toList();
            if (signal.equals("KILL")) {
                running.destroyForcibly();
            } else if (running.isAlive()) {
                Commands.builder(List.of("sh", "-c", "kill -s " + signal + " " + running.pid()))
                        .start()
                        .waitFor();
            }
            boolean ended = running.waitFor(2, TimeUnit.MINUTES);
            running.destroyForcibly().waitFor();
            children.forEach(ProcessHandle::destroyForcibly);
            Awaitility.await()
                    .dontCatchUncaughtExceptions()
                    .pollInSameThread()
                    .pollDelay(0, TimeUnit.SECONDS)
                    .atMost(1, TimeUnit.MINUTES)
                    .until(() -> children.stream().allMatch(LocalProcess::hasEnded));
            process = null;
            tellWatchdog("");
            if (!ended) {
                throw new IllegalStateException("The server ignored SIG" + signal + ":\n" + log());
            }
        });
    }

    // An orphan that nobody reaps counts as alive, but has no command any more.
    private static boolean hasEnded(ProcessHandle child) {
        return !child.isAlive() || child.info().command().isEmpty();
    }

    @Override
    public synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    @Override
    public String log() {
        return Unchecked.get(() -> new String(Files.readAllBytes(logFile()), UTF_8));
    }

    @Override
    public synchronized void destroy() {
        stop(quitSignal);
        Unchecked.run(() -> {
            watchdog.getOutputStream().close();
            watchdog.waitFor();
        });
    }

    synchronized Duration cpu() {
        return process == null
                ? Duration.ZERO
                : process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private Path logFile() {
        return folder.resolve("server.log");
    }

    private void tellWatchdog(String pid) throws IOException {
        watchdog.getOutputStream().write((pid + "\n").getBytes(UTF_8));
        watchdog.getOutputStream().flush();
    }
}
