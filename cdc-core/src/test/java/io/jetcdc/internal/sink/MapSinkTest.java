package io.jetcdc.internal.sink;

import static io.jetcdc.Operation.SYNC_BEGIN;
import static io.jetcdc.Operation.SYNC_END;
import static io.jetcdc.Operation.TRUNCATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.Config;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.PartitioningAttributeConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.map.IMap;
import com.hazelcast.query.Predicates;
import io.jetcdc.CdcSerialization;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.ChangeRecords;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The sink in a real cluster, fed with records that no source can read again. */
class MapSinkTest {
    private static final FunctionEx<ChangeRecord, Object> ID =
            record -> record.key().toMap().get("id");
    private static final FunctionEx<ChangeRecord, Object> TEXT =
            record -> record.value().toMap().get("text");
    private static HazelcastInstance member;

    private final String name = UUID.randomUUID().toString();
    private final ChangeRecords table = ChangeRecords.of("s", "a", "id");

    public record TenantKey(int tenant, int id) implements Serializable {
        public int getTenant() {
            return tenant;
        }
    }

    enum State {
        OPEN
    }

    record Line(UUID product, int count) {}

    record Order(
            long id,
            Instant placedAt,
            UUID token,
            Duration took,
            OffsetTime at,
            BigInteger big,
            BigDecimal total,
            State state,
            List<Instant> seen,
            Set<Integer> tags,
            Line first,
            List<Line> lines,
            Integer none) {}

    static class Bean {
        Instant placedAt;
        long[] numbers;
        byte[] bytes;
    }

    record Unregistered(Instant placedAt) {}

    record WithMap(Map<String, String> values) {}

    @BeforeAll
    static void startMember() {
        Config config = Loopback.member("sink", 0, List.of()).setProperty("hazelcast.partition.count", "7");
        config.addMapConfig(new MapConfig("by-tenant")
                .setPartitioningAttributeConfigs(List.of(new PartitioningAttributeConfig("tenant"))));
        config.addMapConfig(new MapConfig("expiring*").setTimeToLiveSeconds(3_600));
        config.addMapConfig(new MapConfig("idle*").setMaxIdleSeconds(3_600));
        config.getMapConfig("evicting*").getEvictionConfig().setEvictionPolicy(EvictionPolicy.LRU);
        CdcSerialization.register(config.getSerializationConfig(), Order.class, Bean.class);
        member = Hazelcast.newHazelcastInstance(config);
    }

    @AfterAll
    static void stopMember() {
        member.getLifecycleService().terminate();
    }

    @Test
    void bothSinksTakeAnyOrderAndANullValueRemoves() {
        List<ChangeRecord> records = new ArrayList<>(List.of(
                table.sync(row(3, "truncated")),
                table.marker(TRUNCATE),
                table.insert(row(1, "old")),
                table.insert(row(2, "two")),
                table.update(null, row(1, "new")),
                table.update(null, row(2, null))));
        Collections.reverse(records);
        for (Sink<ChangeRecord> sink : List.of(
                CdcSinks.map(member.getMap(name), ID, TEXT), remote(name).build())) {
            member.getMap(name).set(7, "left by an earlier job");
            run(sink, records);
            assertThat(new HashMap<>(member.getMap(name))).isEqualTo(Map.of(1, "new"));
        }
    }

    @Test
    void aRefreshSweepsManyPagesOfKeysThatTheMapPartitionsItsOwnWay() {
        List<ChangeRecord> records = new ArrayList<>();
        IntStream.range(0, 4_000).forEach(id -> records.add(table.sync(row(id, "old"))));
        records.add(table.marker(SYNC_BEGIN));
        IntStream.range(0, 1_000).forEach(id -> records.add(table.sync(row(4 * id, "seen"))));
        records.add(table.marker(SYNC_END));

        run(
                CdcSinks.map(
                        "by-tenant",
                        record -> new TenantKey((Integer) ID.apply(record) % 3, (Integer) ID.apply(record)),
                        TEXT),
                records);

        IMap<TenantKey, String> map = member.getMap("by-tenant");
        assertThat(map.size()).isEqualTo(1_000);
        for (int id = 0; id < 40; id++) {
            assertThat(map.get(new TenantKey(id % 3, id))).isEqualTo(id % 4 == 0 ? "seen" : null);
        }
    }

    @Test
    void aMapThatDropsEntriesIsRefusedUnlessThatIsWanted() {
        List<ChangeRecord> records = List.of(table.insert(row(1, "one")));
        Map.of("expiring", "time-to-live-seconds", "idle", "max-idle-seconds", "evicting", "eviction policy")
                .forEach((map, cause) -> {
                    for (CdcSinks.Builder sink : List.of(CdcSinks.builder(map, ID, TEXT), remote(map))) {
                        assertThatThrownBy(() -> run(sink.build(), records))
                                .hasMessageContainingAll(cause, "setAllowExpiry");
                        run(sink.setAllowExpiry(true).build(), records);
                        assertThat(member.getMap(map).remove(1)).isEqualTo("one");
                    }
                });
    }

    @Test
    void refusesWhatItCannotMirror() {
        Sink<ChangeRecord> sink = CdcSinks.map(name, ID, TEXT);
        assertThatThrownBy(() -> run(sink, List.of(table.update(row(1, "x"), Map.of("id", 1)))))
                .hasMessageContainingAll("s.a", "[text]", "PG_FULL");
        assertThatThrownBy(() -> run(
                        CdcSinks.map(name, ID, TEXT),
                        List.of(ChangeRecords.of("s", "keyless").insert(row(1, "x")))))
                .hasMessageContainingAll("s.keyless", "primary key");
        assertThatThrownBy(() -> run(CdcSinks.map(name, ID, TEXT), List.of(table.insert(row(null, "x")))))
                .hasMessageContaining("gave null");
    }

    @Test
    void nothingIsLeftOfAMapThatIsDestroyed() {
        run(
                CdcSinks.map(name, TEXT, ID),
                List.of(
                        table.insert(row(1, "one")),
                        ChangeRecords.of("s", "b", "id").insert(row(2, "two"))));
        assertThat(new HashMap<>(member.getMap(name))).isEqualTo(Map.of("one", 1, "two", 2));
        member.getMap(name).destroy();

        run(CdcSinks.map("another", ID, TEXT), List.of());

        assertThat(member.getDistributedObjects())
                .extracting(DistributedObject::getName)
                .noneMatch(object -> object.contains(name));
        assertThat(member.getMap(SideMaps.OWNERS).keySet())
                .noneMatch(key -> key.toString().contains(name));
    }

    @Test
    void registeredClassesHoldEveryTypeAndCanBeQueried() {
        Instant now = Instant.parse("2024-02-29T10:00:00.000001Z");
        Line line = new Line(new UUID(3, 4), 2);
        Order order = new Order(
                1,
                now,
                new UUID(1, 2),
                Duration.ofMinutes(-90),
                OffsetTime.parse("04:05+02:00"),
                BigInteger.TWO.pow(64),
                new BigDecimal("1.50"),
                State.OPEN,
                Arrays.asList(now, null),
                Set.of(7),
                line,
                List.of(line),
                null);
        IMap<Integer, Object> map = member.getMap(name);
        map.set(1, order);
        assertThat(map.values(Predicates.equal("first.count", 2))).containsExactly(order);

        List<ChangeRecord> records = List.of(
                table.insert(Map.of("id", 2, "placed_at", now, "numbers", List.of(1L, 2L), "bytes", new byte[] {9})));
        run(CdcSinks.map(name, ID, record -> record.value().toObject(Bean.class)), records);
        assertThat(map.get(2))
                .usingRecursiveComparison()
                .isEqualTo(records.get(0).value().toObject(Bean.class));

        assertThatThrownBy(() ->
                        run(CdcSinks.map(name, ID, record -> record.value().toObject(Unregistered.class)), records))
                .hasMessageContainingAll("CdcSerialization.register", "Unregistered.class");
        assertThatThrownBy(() -> CdcSerialization.register(member.getConfig().getSerializationConfig(), WithMap.class))
                .hasMessageContainingAll("WithMap.values", "Serializable");
    }

    @Test
    void whatVersion1HadSeenOfARefreshIsSparedAndThenRemoved() throws IOException {
        SinkState state = SinkState.of(List.of(
                getClass().getResourceAsStream("/golden/map-sink-state-v1.txt").readAllBytes()));
        HazelcastTargetMap target = new HazelcastTargetMap(member, name, null);
        assertThatThrownBy(() -> Version1State.of(state.version1(), target, false))
                .hasMessageContainingAll("middle of a refresh", "Remedy");
        member.getMap("__jet.cdc.seen.1f-2e.4c-1").set(1, true);
        member.getMap("__jet.cdc.seen.1f-2e.4c-2").set(2, true);
        member.getMap("__jet.cdc.undo").set("1f-2e 3d/8", new byte[0]);

        Version1State released = Version1State.of(state.version1(), target, false);

        assertThat(List.of(1, 2, 3)).filteredOn(released::spares).containsExactly(1, 2);
        released.swept();
        released.committed();
        assertThat(SideMaps.names(member)).noneMatch(map -> map.startsWith("__jet.cdc.seen."));
        assertThat(member.getMap("__jet.cdc.undo").isEmpty()).isTrue();
        assertThatThrownBy(() -> SinkState.of(List.of("3\n".getBytes(UTF_8)))).hasMessageContaining("later release");
    }

    private static CdcSinks.Builder remote(String map) {
        String address =
                "127.0.0.1:" + member.getCluster().getLocalMember().getAddress().getPort();
        return CdcSinks.builder(map, ID, TEXT).setRemoteCluster(Loopback.client("sink", List.of(address)));
    }

    private static void run(Sink<ChangeRecord> sink, List<ChangeRecord> records) {
        String list = UUID.randomUUID().toString();
        member.getList(list).addAll(records);
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.<ChangeRecord>list(list)).writeTo(sink);
        member.getJet().newJob(pipeline).join();
    }

    private static Map<String, Object> row(Integer id, String text) {
        Map<String, Object> row = new HashMap<>();
        row.put("id", id);
        row.put("text", text);
        return row;
    }
}
