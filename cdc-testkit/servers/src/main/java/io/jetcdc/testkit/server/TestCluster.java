package io.jetcdc.testkit.server;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.JetService;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** Hazelcast members in this JVM, on loopback, set up to start quickly and idle cheaply. */
public final class TestCluster implements AutoCloseable {

    private static @Nullable TestCluster shared;

    private final String name = "test-" + UUID.randomUUID();
    private final Consumer<Config> customizer;
    private final List<HazelcastInstance> members = new CopyOnWriteArrayList<>();
    private final List<HazelcastInstance> clients = new CopyOnWriteArrayList<>();

    private final List<MemberProcess> processes = new CopyOnWriteArrayList<>();

    private TestCluster(Consumer<Config> customizer) {
        this.customizer = customizer;
    }

    /** This JVM's one cluster of two members. Tests cancel their own jobs and leave its members alone. */
    public static synchronized TestCluster shared() {
        if (shared == null) {
            shared = start(2);
        }
        return shared;
    }

    public static TestCluster start(int size) {
        return start(size, config -> {});
    }

    public static TestCluster start(int size, Consumer<Config> customizer) {
        TestCluster cluster = new TestCluster(customizer);
        for (int i = 0; i < size; i++) {
            cluster.addMember();
        }
        return cluster;
    }

    public String name() {
        return name;
    }

    /** The oldest living member, which coordinates jobs. */
    public HazelcastInstance member() {
        return members.get(0);
    }

    /** The living members, oldest first. */
    public List<HazelcastInstance> members() {
        return List.copyOf(members);
    }

    public JetService jet() {
        return member().getJet();
    }

    public List<String> addresses() {
        return members.stream()
                .map(member -> address(member.getConfig().getNetworkConfig().getPort()))
                .toList();
    }

    /** Starts a member and waits until it holds its share of the data. */
    public HazelcastInstance addMember() {
        return addMember(Ports.free());
    }

    /** Starts a member in a JVM of its own. The cluster must be one of {@link MemberProcess#impatient} members. */
    public synchronized MemberProcess addProcess() {
        MemberProcess process = new MemberProcess(
                name, Ports.free(), member().getConfig().getJetConfig().getBackupCount(), addresses());
        processes.add(process);
        awaitSafe();
        return process;
    }

    /** Ends all members at once, and starts one with no data at the address of the oldest. */
    public synchronized void restartEmpty() {
        int port = member().getConfig().getNetworkConfig().getPort();
        kill(members());
        addMember(port);
    }

    static Config config(String name, int port, List<String> others) {
        List<String> peers = new ArrayList<>(others);
        peers.add(address(port));
        Config config = Loopback.member(name, port, peers)
                .setProperty("hazelcast.wait.seconds.before.join", "0")
                .setProperty("hazelcast.partition.count", "23")
                .setProperty("hazelcast.operation.thread.count", "2")
                .setProperty("hazelcast.io.thread.count", "1")
                .setProperty("hazelcast.event.thread.count", "1")
                // Waking idle threads took more of the processor than most tests' work.
                .setProperty("hazelcast.jet.idle.cooperative.min.microseconds", "1000")
                .setProperty("hazelcast.jet.idle.noncooperative.min.microseconds", "1000")
                .setProperty("hazelcast.jet.idle.cooperative.max.microseconds", "5000")
                .setProperty("hazelcast.health.monitoring.level", "OFF");
        config.getJetConfig().setEnabled(true).setCooperativeThreadCount(2).setScaleUpDelayMillis(500);
        config.getMetricsConfig().getJmxConfig().setEnabled(false);
        config.getMetricsConfig().getManagementCenterConfig().setEnabled(false);
        return config;
    }

    private synchronized HazelcastInstance addMember(int port) {
        Config config = config(name, port, addresses());
        customizer.accept(config);
        HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
        members.add(member);
        awaitSafe();
        return member;
    }

    /** Ends a member without warning, and waits until the others have recovered its data. */
    public void kill(HazelcastInstance member) {
        kill(List.of(member));
    }

    /** Ends members together, so that partitions whose every copy they held are lost. */
    public synchronized void kill(List<HazelcastInstance> victims) {
        members.removeAll(victims);
        victims.stream()
                .map(member -> CompletableFuture.runAsync(
                        member.getLifecycleService()::terminate, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        awaitSafe();
    }

    /** Ends a member in order. */
    public synchronized void shutDown(HazelcastInstance member) {
        members.remove(member);
        member.shutdown();
        awaitSafe();
    }

    public ClientConfig clientConfig() {
        return Loopback.client(name, addresses());
    }

    /** Connects a new client, which is closed with the cluster. */
    public HazelcastInstance client() {
        HazelcastInstance client = HazelcastClient.newHazelcastClient(clientConfig());
        clients.add(client);
        return client;
    }

    /** Ends a private cluster. The shared one stays until the JVM ends. */
    @Override
    public void close() {
        if (this != shared) {
            clients.forEach(HazelcastInstance::shutdown);
            processes.forEach(MemberProcess::kill);
            members.forEach(member -> member.getLifecycleService().terminate());
            members.clear();
        }
    }

    /** Waits until the members that run have formed one cluster, with all its backups. */
    public void awaitSafe() {
        Awaitility.await("a whole and safe cluster")
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(2))
                .until(() -> members.stream()
                        .allMatch(member -> member.getCluster().getMembers().size()
                                        == members.size()
                                                + processes.stream()
                                                        .filter(MemberProcess::isRunning)
                                                        .count()
                                && member.getPartitionService().isLocalMemberSafe()));
    }

    private static String address(int port) {
        return Ports.HOST + ":" + port;
    }
}
