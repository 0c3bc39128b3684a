package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.KeptPositions;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the map sink and its source keep in checkpoints and beside the map, against the golden file. */
class StoredFormsTest {
    private static final SourceTable TABLE = new SourceTable("shop", new TableId("d", "s", "orders"));
    private static final Properties GOLDEN = new Properties();

    private final MemoryCluster cluster = new MemoryCluster(new Random(1), false);

    @BeforeAll
    static void load() throws IOException {
        GOLDEN.load(StoredFormsTest.class.getResourceAsStream("/golden/map-sink-v2.properties"));
    }

    @Test
    void savedState() {
        List<Cutoff> cutoffs = List.of(new Cutoff(TABLE, -7, 2, 40, true, 3, 5));
        SinkState state =
                new SinkState(2, "1f", 6, cutoffs, cutoffs, Set.of(TABLE), Set.of(TABLE), "", List.of(), List.of());
        assertThat(SinkState.of(List.of(golden("leader", state.encode())))).isEqualTo(state);

        byte[] piece = new byte[16];
        SinkState parts = SinkState.of(
                List.of(golden("marks", SinkState.ofMarks(piece)), golden("notes", SinkState.ofNotes("marks/", 1, 3))));
        assertThat(parts.marks()).containsExactly(piece);
        assertThat(parts.markNotes()).containsExactly("marks/1", "marks/2");
        assertThat(SequenceFilter.mix(SequenceFilter.seed(TABLE, -7, 2) + 1))
                .hasToString(GOLDEN.getProperty("fingerprint"));
    }

    @Test
    void sideMaps() {
        Map<String, Object> rows =
                new TreeMap<>(Map.of("{\"id\":1}", cluster.data("one"), "{\"id\":2}", cluster.data("two")));
        Claims claims = new Claims("owner", rows);
        assertThat(Claims.of(golden("claims", (byte[]) claims.stored()))).isEqualTo(claims);
        assertThat(Claims.keysOf(cluster, golden("rows", Claims.storedKeys(cluster, List.of(1L, "a")))))
                .containsOnly(1L, "a");

        List<Owners.Listed> owners = List.of(new Owners.Listed(TABLE, "cdc@db:5432", "job", Owners.Layout.BY_ROW));
        assertThat(Owners.Listed.parse(goldenText("owners", Owners.Listed.text(owners))))
                .isEqualTo(owners);

        Canaries.Seal seal = new Canaries.Seal("epoch/", "", "members", "job", "1f", "", true, Set.of(TABLE));
        cluster.canaries("sink").set("seal", goldenText("seal", seal.text()));
        assertThat(Canaries.Seal.read(cluster.canaries("sink"))).isEqualTo(seal);
    }

    @Test
    void keptPosition() {
        KeptPositions.Kept kept = KeptPositions.Kept.decode(golden(
                "position", new KeptPositions.Kept("job", List.of(new byte[] {1, 2})).encode()));
        assertThat(kept.jobId()).isEqualTo("job");
        assertThat(kept.states()).containsExactly(new byte[] {1, 2});
    }

    /** Returns the golden form, which must be the one that is written today. */
    private static byte[] golden(String name, byte[] written) {
        assertThat(HexFormat.of().formatHex(written)).as(name).isEqualTo(GOLDEN.getProperty(name));
        return HexFormat.of().parseHex(GOLDEN.getProperty(name));
    }

    private static String goldenText(String name, String written) {
        return new String(golden(name, written.getBytes(UTF_8)), UTF_8);
    }
}
