package io.jetcdc.distribution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.ConsumerEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.impl.JobExecutionRecord;
import com.hazelcast.jet.impl.JobRepository;
import io.jetcdc.CdcControl;
import io.jetcdc.internal.runtime.cluster.Loopback;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Jobs of the last release go on under this one, as {@link UpgradeIT} does for change logs. A copy of the maps and of
 * the suspended jobs' state stands in for Hazelcast Enterprise's rolling upgrade and exported snapshots.
 */
@Tag("matrix")
class JobUpgradeIT {

    private static final int LARGE = 200_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb", "postgres"})
    void jobsGoOnFromTheirStateAndTheirMaps(String kind) throws Exception {
        String release = System.getProperty("jetcdc.release", "");
        assumeTrue(!release.isEmpty(), "Set -Djetcdc.release");
        try (TestDatabase db = Servers.of(kind).createDatabase()) {
            db.execute(
                    "CREATE TABLE small_a (id INT PRIMARY KEY, version INT)",
                    "CREATE TABLE small_b (id INT PRIMARY KEY, version INT)",
                    "CREATE TABLE large (id INT PRIMARY KEY, version INT)",
                    IntStream.range(0, 1_000)
                            .mapToObj(id -> "(" + id + ", 1)")
                            .collect(Collectors.joining(",", "INSERT INTO small_a VALUES ", "")),
                    "INSERT INTO small_b SELECT id + 1000, 1 FROM small_a",
                    "INSERT INTO large SELECT a.id * 1000 + b.id, 1 FROM small_a a, small_a b WHERE a.id < "
                            + LARGE / 1_000);
            Map<String, Map<Object, Object>> stored = new HashMap<>();
            try (Installation old = Installation.ofArchiveIn(folder, Path.of(release))) {
                run(old, kind, db, Map.of(), client -> {
                    Wait.until("the first rows", () -> client.getMap("large").size() > 5_000);
                    suspend(client, kind, "large", stored);
                    assertThat(client.getMap("large").size()).isLessThan(LARGE);
                    Wait.until("the small tables", () -> client.getMap("small").size() == 2_000);
                    db.execute("DELETE FROM small_a WHERE id < 100");
                    Wait.until("the deletions", () -> client.getMap("small").size() == 1_900);
                    suspend(client, kind, "small", stored);
                    client.getDistributedObjects().stream()
                            .map(DistributedObject::getName)
                            .filter(name -> !name.startsWith("__") || name.startsWith("__jet.cdc."))
                            .filter(name -> !name.equals("__jet.cdc.notes"))
                            .forEach(name -> stored.put(name, new HashMap<>(client.getMap(name))));
                });
            }
            assertThat(stored).containsKey("__jet.cdc.keys.small");
            db.execute("UPDATE small_a SET version = 2", "DELETE FROM large WHERE id IN (0, " + (LARGE - 1) + ")");

            try (Installation current = Installation.ofJetCdc(folder)) {
                run(current, kind, db, stored, client -> {
                    catchUp(client);
                    assertThat(client.getMap("large").size()).isEqualTo(LARGE - 2);
                    assertThat(client.getMap("small").values())
                            .hasSize(1_900)
                            .filteredOn(version -> version.equals(2))
                            .hasSize(900);
                    assertThat(new HashMap<>(client.getMap("counts")))
                            .containsAllEntriesOf(Map.of(
                                    "small SYNC",
                                    2_000L,
                                    "small DELETE",
                                    100L,
                                    "small UPDATE",
                                    900L,
                                    "large SYNC",
                                    LARGE - 1L,
                                    "large DELETE",
                                    1L));
                    db.execute("TRUNCATE small_b");
                    catchUp(client);
                    assertThat(client.getMap("small").values()).hasSize(900).containsOnly(2);
                });
            }
        }
    }

    private void run(
            Installation installation,
            String kind,
            TestDatabase db,
            Map<String, Map<Object, Object>> maps,
            ConsumerEx<HazelcastInstance> steps)
            throws Exception {
        String port = Integer.toString(Ports.free());
        String address = Ports.HOST + ":" + port;
        installation.start("", "member", "--port", port).prints("is STARTED");
        HazelcastInstance client = HazelcastClient.newHazelcastClient(Loopback.client("dev", List.of(address)));
        try {
            maps.forEach((name, entries) -> client.getMap(name).setAll(entries));
            List<String> submit = List.of(
                    "submit",
                    "--cluster",
                    address,
                    CustomerMaps.jobJar(folder, ReleasedJob.class).toString(),
                    Boolean.toString(!maps.isEmpty()));
            installation.start("", CustomerMaps.arguments(submit, kind, db));
            Wait.until("the jobs", () -> client.getJet().getJobs().size() == ReleasedJob.NAMES.size());
            steps.accept(client);
        } finally {
            client.shutdown();
        }
    }

    private static void catchUp(HazelcastInstance client) throws Exception {
        for (String name : ReleasedJob.NAMES) {
            CdcControl.of(client, client.getJet().getJob(name)).awaitCaughtUp(Wait.PATIENCE);
        }
    }

    private static void suspend(
            HazelcastInstance client, String kind, String name, Map<String, Map<Object, Object>> stored)
            throws IOException {
        Job job = client.getJet().getJob(name);
        job.suspend();
        Wait.until("the suspension", () -> job.getStatus() == JobStatus.SUSPENDED);
        JobExecutionRecord record = client.<Long, JobExecutionRecord>getMap(
                        JobRepository.JOB_EXECUTION_RECORDS_MAP_NAME)
                .get(job.getId());
        Map<Object, Object> state =
                new HashMap<>(client.getMap(JobRepository.snapshotDataMapName(job.getId(), record.dataMapIndex())));
        stored.put(JobRepository.exportedSnapshotMapName(name), state);
        Files.write(Path.of("target", "released-" + kind + "-" + name + ".hex"), sourceStates(state.values()));
    }

    /** Finds the states of the source's processors in Jet's chunks, for the golden files of {@code ReleasedStateTest}. */
    private static List<String> sourceStates(Collection<Object> chunks) {
        List<String> states = new ArrayList<>();
        for (Object chunk : chunks) {
            if (chunk instanceof byte[] bytes) {
                Pattern.compile("\1sql")
                        .matcher(new String(bytes, ISO_8859_1))
                        .results()
                        .forEach(found -> states.add(HexFormat.of()
                                .formatHex(
                                        bytes,
                                        found.start(),
                                        found.start() + ByteBuffer.wrap(bytes).getInt(found.start() - Integer.BYTES))));
            }
        }
        return states;
    }
}
