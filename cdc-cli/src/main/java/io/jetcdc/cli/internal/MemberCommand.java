package io.jetcdc.cli.internal;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent.LifecycleState;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "member",
        description =
                "Runs a Hazelcast member with Jet that keeps change logs, on loopback unless --config says otherwise.")
final class MemberCommand implements Callable<Integer> {

    private static final int DEFAULT_PORTS = 3;

    @Option(names = "--cluster-name", paramLabel = "NAME", description = "The cluster's name (default: dev).")
    private @Nullable String clusterName;

    @Option(names = "--port", paramLabel = "PORT", description = "The port (default: the first free of 5701-5703).")
    private @Nullable Integer port;

    @Option(
            names = "--join",
            split = ",",
            paramLabel = "HOST:PORT",
            description = "The members to join (default: this machine's ports 5701-5703, or none with --port).")
    private @Nullable List<String> peers;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A Hazelcast XML or YAML file to use instead, such as config/hazelcast.yaml.")
    private @Nullable Path file;

    @Option(names = "--no-submit", description = "Take no jars from clients, whose code could read the members' keys.")
    private boolean noSubmit;

    @Option(
            names = "--logging",
            paramLabel = "FILE",
            description =
                    "A java.util.logging file that overrides the log's defaults (default: config/logging.properties).")
    private @Nullable Path logging;

    @Mixin
    private ServiceOptions service = new ServiceOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Config config = config();
        service.offerSecrets();
        MemberService extras = ChangeLogOptions.hasJar() || service.http != null ? service(config) : null;
        MemberLog.configure(logging);
        HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
        try (extras) {
            CountDownLatch ended = new CountDownLatch(1);
            member.getLifecycleService().addLifecycleListener(event -> {
                if (event.getState() == LifecycleState.SHUTDOWN) {
                    ended.countDown();
                }
            });
            if (extras != null) {
                extras.start(member);
            }
            ended.await();
        } finally {
            member.shutdown();
        }
        return 0;
    }

    private MemberService service(Config config) throws IOException {
        ChangeLogOptions.requireJar();
        Path state = service.stateFolder(config);
        return new MemberService(
                state,
                Objects.requireNonNullElse(service.keys, state.resolve("keys")),
                service.http,
                service.tokenFile);
    }

    Config config() throws FileNotFoundException {
        Config config = file == null ? loopback() : load(file);
        if (noSubmit) {
            config.getJetConfig().setResourceUploadEnabled(false);
        }
        return config;
    }

    private Config loopback() {
        if (port != null && (port < 1 || port > 65_535)) {
            throw new IllegalArgumentException("--port takes a number from 1 to 65535, not " + port);
        }
        int first = Objects.requireNonNullElse(port, ClusterOptions.DEFAULT_PORT);
        int count = port == null ? DEFAULT_PORTS : 1;
        List<String> own = IntStream.range(first, first + count)
                .mapToObj(each -> Loopback.ADDRESS + ":" + each)
                .toList();
        String name = Objects.requireNonNullElse(clusterName, ClusterAddress.DEFAULT_NAME);
        Config config = Loopback.member(name, first, Objects.requireNonNullElse(peers, own));
        config.getNetworkConfig().setPortAutoIncrement(count > 1).setPortCount(count);
        config.getJetConfig().setResourceUploadEnabled(true);
        return config.setProperty("hazelcast.shutdownhook.policy", "GRACEFUL")
                .setProperty("hazelcast.wait.seconds.before.join", "0");
    }

    private Config load(Path path) throws FileNotFoundException {
        if (clusterName != null || port != null || peers != null) {
            throw new IllegalArgumentException("With --config, set the name, port and members in that file");
        }
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException("--config: there is no file " + path);
        }
        Config config = Config.loadFromFile(path.toFile());
        if (!config.getJetConfig().isEnabled()) {
            throw new IllegalArgumentException(path + " leaves Jet off: set hazelcast.jet.enabled to true in it");
        }
        return config;
    }
}
