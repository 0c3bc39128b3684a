package io.jetcdc.testkit.server;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.PortBinding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.testcontainers.containers.GenericContainer;

/** A server in its official image, used instead of a local process under the profile {@code containers}. */
final class ContainerRuntime implements ServerRuntime {

    private final int port = Ports.free();
    private final GenericContainer<?> container;

    private ContainerRuntime(ServerSpec spec, int innerPort, Map<String, String> environment, List<String> arguments) {
        Skip.unless(spec.tls() == null, "Containers are started without test certificates");
        container = new GenericContainer<>(spec.product().id() + ":" + spec.version());
        container.withEnv(environment).setCommand(arguments.toArray(String[]::new));
        // A fixed port, because Docker would choose another at each restart.
        PortBinding binding = PortBinding.parse(Ports.HOST + ":" + port + ":" + innerPort);
        container.withCreateContainerCmdModifier(
                command -> Objects.requireNonNull(command.getHostConfig()).withPortBindings(binding));
    }

    static ServerRuntime mySql(ServerSpec spec) {
        Map<String, String> environment = Map.of("MYSQL_ROOT_PASSWORD", DatabaseServer.PASSWORD);
        return new ContainerRuntime(spec, 3306, environment, MySqlServer.arguments(spec, Ports.free()));
    }

    static ServerRuntime postgres(ServerSpec spec) {
        List<String> arguments = PostgresServer.settings(spec).entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList();
        return new ContainerRuntime(spec, 5432, Map.of("POSTGRES_PASSWORD", DatabaseServer.PASSWORD), arguments);
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void start() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public void stop(String signal) {
        if (isRunning()) {
            DockerClient docker = container.getDockerClient();
            docker.killContainerCmd(container.getContainerId())
                    .withSignal(signal)
                    .exec();
            docker.waitContainerCmd(container.getContainerId()).start().awaitStatusCode();
        }
    }

    @Override
    public boolean isRunning() {
        return container.isRunning();
    }

    @Override
    public String log() {
        return container.getLogs();
    }

    @Override
    public void destroy() {
        container.stop();
    }
}
