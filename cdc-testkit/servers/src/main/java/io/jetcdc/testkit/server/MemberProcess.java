package io.jetcdc.testkit.server;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;

/** A member in a child JVM, which can be killed or frozen as a real one is. It ends with this JVM. */
public final class MemberProcess {
    private final Process process;
    private volatile boolean frozen;

    MemberProcess(String cluster, int port, int jetBackups, List<String> peers) {
        List<String> command = Programs.java("-Xmx400m", "-cp", System.getProperty("java.class.path"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith("--add-") || argument.startsWith("-D"))
                .forEach(command::add);
        command.addAll(
                List.of(MemberProcess.class.getName(), cluster, Integer.toString(port), Integer.toString(jetBackups)));
        command.addAll(peers);
        process = Unchecked.get(() -> Commands.builder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start());
    }

    /** Takes the cluster's name, the port, the backups of Jet's own maps and the other members. */
    public static void main(String[] arguments) throws IOException {
        Config config = TestCluster.config(
                arguments[0], Integer.parseInt(arguments[1]), List.of(arguments).subList(3, arguments.length));
        config.getJetConfig().setBackupCount(Integer.parseInt(arguments[2]));
        impatient(config);
        // Only this member looks for a cluster to merge with, as a look at a frozen one holds up a member's heartbeats.
        config.setProperty("hazelcast.max.no.heartbeat.seconds", "6")
                .setProperty("hazelcast.merge.first.run.delay.seconds", "2")
                .setProperty("hazelcast.merge.next.run.delay.seconds", "2");
        Hazelcast.newHazelcastInstance(config);
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    /**
     * Has the oldest member drop a silent one in seconds instead of minutes. The others wait longer: one that gives up first
     * connects to the frozen member anew, which can hold up its own heartbeats.
     */
    public static void impatient(Config config) {
        boolean oldest = config.getNetworkConfig()
                        .getJoin()
                        .getTcpIpConfig()
                        .getMembers()
                        .size()
                == 1;
        config.setProperty("hazelcast.heartbeat.interval.seconds", "1")
                .setProperty("hazelcast.max.no.heartbeat.seconds", oldest ? "6" : "12")
                .setProperty("hazelcast.io.thread.count", "3");
    }

    public void kill() {
        Unchecked.run(() -> process.destroyForcibly().waitFor());
    }

    /** Stops the process as a long pause of its machine does: its sockets stay open. */
    public void freeze() {
        signal("STOP");
        frozen = true;
    }

    public void thaw() {
        signal("CONT");
        frozen = false;
    }

    boolean isRunning() {
        return process.isAlive() && !frozen;
    }

    private void signal(String name) {
        Unchecked.run(() -> Commands.builder(List.of("sh", "-c", "kill -s " + name + " " + process.pid()))
                .start()
                .waitFor());
    }
}
