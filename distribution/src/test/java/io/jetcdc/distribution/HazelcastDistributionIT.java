package io.jetcdc.distribution;

import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our jars in Hazelcast's own slim 5.5.0 distribution, run by its own scripts. */
@Tag("matrix")
class HazelcastDistributionIT {

    private static final String CLIENT = """
            hazelcast-client:
              network:
                cluster-members: ["%s"]
                auto-detection:
                  enabled: false
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgres"})
    void submittedJobsOfBothEnginesFillMaps(String kind) throws Exception {
        try (TestDatabase database = Servers.customers(Servers.of(kind));
                Installation hazelcast = Installation.ofHazelcast(folder)) {
            hazelcast.addToLib(Path.of("target/jet-cdc/opt"), "core", kind, "debezium");
            String port = Integer.toString(Ports.free());
            String address = Ports.HOST + ":" + port;
            Path config = Files.writeString(
                    folder.resolve("member.yaml"),
                    Files.readString(Path.of("src/main/config/hazelcast.yaml"))
                            .replace("5701", port)
                            .replace("member-list: [" + Ports.HOST, "member-list: [" + address));
            ProcessBuilder member = hazelcast.script("hz", "start");
            member.environment().put("HAZELCAST_CONFIG", config.toString());
            hazelcast.start(member).prints("is STARTED");

            Path clientConfig = Files.writeString(folder.resolve("client.yaml"), CLIENT.formatted(address));
            List<String> command = List.of("submit", CustomerMaps.jobJar(folder).toString());
            ProcessBuilder submit = hazelcast.script("hz-cli", CustomerMaps.arguments(command, kind, database));
            submit.environment().put("HAZELCAST_CLIENT_CONFIG", clientConfig.toString());
            hazelcast.start(submit).exitsWith(0);
            CustomerMaps.assertFollow(database, "dev", address, 1);
        }
    }
}
