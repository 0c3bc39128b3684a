package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import io.jetcdc.Engine;
import io.jetcdc.distribution.CustomerJob.Customer;
import io.jetcdc.internal.runtime.cluster.Loopback;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Packs {@link CustomerJob} and checks the maps that it fills, one for each engine. */
final class CustomerMaps {

    private CustomerMaps() {}

    static Path jobJar(Path folder) throws IOException {
        return jobJar(folder, CustomerJob.class);
    }

    static Path jobJar(Path folder, Class<?> main) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main.getName());
        Path jar = folder.resolve("my job.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> type : main.getNestMembers()) {
                String name = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(name));
                Files.copy(Path.of("target/test-classes", name), out);
            }
        }
        return jar;
    }

    /** Appends the job's own arguments to those of the command that submits it. */
    static String[] arguments(List<String> command, String kind, TestDatabase database) {
        String port = Integer.toString(database.port());
        return Stream.concat(
                        command.stream(),
                        Stream.of(kind, database.host(), port, database.user(), database.password(), database.name()))
                .toArray(String[]::new);
    }

    static void assertFollow(TestDatabase database, String cluster, String address, int members) {
        HazelcastInstance client = HazelcastClient.newHazelcastClient(Loopback.client(cluster, List.of(address)));
        try {
            assertThat(client.getCluster().getMembers()).hasSize(members);
            awaitMaps(client, Map.of(1, new Customer(1, "Ada"), 2, new Customer(2, "Zoë")));
            database.execute("DELETE FROM customers WHERE id = 1", "UPDATE customers SET id = 3");
            awaitMaps(client, Map.of(3, new Customer(3, "Zoë")));
        } finally {
            client.shutdown();
        }
    }

    private static void awaitMaps(HazelcastInstance client, Map<Integer, Customer> expected) {
        for (Engine engine : Engine.values()) {
            Job job = client.getJet().getJob(engine.name());
            await(engine.name())
                    .atMost(Duration.ofMinutes(2))
                    .failFast(() -> {
                        if (job.getStatus().isTerminal()) {
                            job.join();
                        }
                    })
                    .untilAsserted(() ->
                            assertThat(Map.copyOf(client.getMap(engine.name()))).isEqualTo(expected));
        }
    }
}
