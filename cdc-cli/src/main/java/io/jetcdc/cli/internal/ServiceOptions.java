package io.jetcdc.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.config.Config;
import io.jetcdc.internal.spi.OfferedSecrets;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code member} that concern change logs. It names no class of their jar. */
final class ServiceOptions {
    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Where change logs are kept (default: state/CLUSTER-PORT in the distribution's folder).")
    private @Nullable Path state;

    @Option(
            names = "--keys",
            paramLabel = "DIR",
            description = "Where the keys of their passwords are kept (default: keys in --state).")
    @Nullable
    Path keys;

    @Option(names = "--secrets", paramLabel = "DIR", description = "Offer each file in this folder as a secret.")
    private @Nullable Path secrets;

    @Option(
            names = "--secret-env",
            split = ",",
            paramLabel = "VARIABLE",
            description = "Offer these environment variables as secrets.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            description = "Serve the page, the API, health and metrics; on loopback unless a host is given.")
    @Nullable
    String http;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description =
                    "The API's token (default: JET_CDC_TOKEN, else the file token in --state, made at the first start).")
    @Nullable
    Path tokenFile;

    /** Clusters on one machine differ in their name or their first port, and must not run each other's change logs. */
    Path stateFolder(Config config) {
        String name = URLEncoder.encode(config.getClusterName(), UTF_8);
        return state != null
                ? state
                : Home.resolve("state/" + name + "-" + config.getNetworkConfig().getPort());
    }

    void offerSecrets() {
        if (secrets != null && !Files.isDirectory(secrets)) {
            throw new IllegalArgumentException("--secrets: there is no folder " + secrets);
        }
        for (String variable : variables) {
            if (System.getenv(OfferedSecrets.requireName(variable)) == null) {
                throw new IllegalArgumentException(
                        "--secret-env: the environment variable " + variable + " is not set");
            }
        }
        if (secrets != null) {
            System.setProperty(OfferedSecrets.FOLDER, secrets.toAbsolutePath().toString());
        }
        if (!variables.isEmpty()) {
            System.setProperty(OfferedSecrets.VARIABLES, String.join(",", variables));
        }
    }
}
