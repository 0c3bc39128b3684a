package io.jetcdc.mysql.internal.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.schema.UniqueKey;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PositionTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final TableId ORDERS = new TableId("shop", "shop", "orders");
    private static final TableDef DEFINITION = new TableDef(
            List.of(
                    new ColumnDef("id", Kind.BIGINT, true, 0, 0, "", List.of()),
                    new ColumnDef("größe", Kind.DECIMAL, false, 10, 2, "", List.of()),
                    new ColumnDef("state", Kind.ENUM, false, 0, 0, "latin1", List.of("new", "paid"))),
            List.of("id"),
            "utf8mb4",
            true,
            "");

    @Test
    void opensTheGoldenFile() throws IOException {
        byte[] golden = golden();
        BinlogPosition position = PositionCodec.decode(golden);

        assertThat(position).hasToString("gtid:" + UUID + ":1-23:25," + UUID + ":nightly:1");
        assertThat(position.point().file()).isEqualTo(new LogFile(UUID, "binlog.000042", 1_700_000_000));
        assertThat(position.point().offset()).isEqualTo(157);
        assertThat(position.catalog())
                .isEqualTo(new MySqlCatalog(Map.of("shop", "utf8mb4"), Map.of(ORDERS, DEFINITION)));
        assertThat(position.pending().get(0).from()).hasToString("gtid:0-1-23,7-2-5");
        assertThat(position.pending().get(0).tables()).isEqualTo(Collections.singletonMap(ORDERS, null));
        assertThat(position.bindings().toMap()).isEqualTo(Map.of(7L, "request-1"));
        assertThat(PositionCodec.decode(PositionCodec.encode(position)).catalog())
                .isEqualTo(position.catalog());
    }

    @Test
    void opensAndWritesVersion2() throws IOException {
        TableDef table = new TableDef(
                List.of(DEFINITION
                        .columns()
                        .get(0)
                        .withTraits(new ColumnDef.Traits(true, true, " a + 1 )", "shop.orders.pin"))),
                List.of(),
                "utf8mb4",
                true,
                "",
                List.of(new UniqueKey("once", List.of("id"))),
                List.of(new ForeignKey(
                        List.of("id"),
                        ORDERS,
                        List.of("parent"),
                        ForeignKey.Action.CASCADE,
                        ForeignKey.Action.SET_NULL)),
                "innodb",
                TableDef.Origin.SERVER);
        BinlogPosition first = PositionCodec.decode(golden());
        MySqlCatalog catalog = first.catalog().with(Map.of(ORDERS, table));
        byte[] written =
                PositionCodec.encode(new BinlogPosition(first.point(), catalog, first.pending(), first.bindings()));
        try (InputStream in = getClass().getResourceAsStream("/golden/mysql-position-v2.bin")) {
            byte[] golden = in.readAllBytes();
            assertThat(PositionCodec.decode(golden).catalog()).isEqualTo(catalog);
            assertThat(written).isEqualTo(golden);
        }
    }

    @Test
    void otherVersionsAndCutFilesAreRefused() throws IOException {
        byte[] golden = golden();
        for (int length = 1; length < golden.length; length++) {
            byte[] cut = Arrays.copyOf(golden, length);
            assertThatThrownBy(() -> PositionCodec.decode(cut)).hasMessageContaining("is damaged");
        }
        golden[0] = 3;
        assertThatThrownBy(() -> PositionCodec.decode(golden)).hasMessageContaining("release does not know");
    }

    @Test
    void gtidSetHoldsWhatWasAddedInAnyOrder() {
        Random random = new Random(1);
        TreeSet<Integer> added = new TreeSet<>();
        MySqlGtids set = MySqlGtids.parse("");
        while (added.size() < 60) {
            int number = 1 + random.nextInt(60);
            added.add(number);
            set = MySqlGtids.decode(new Bytes(
                    MySqlGtids.parse(set.plus(UUID, number).toString()).encode()));
            for (int n = 1; n <= 61; n++) {
                assertThat(set.contains(UUID + ":" + n)).isEqualTo(added.contains(n));
            }
        }
        assertThat(set).hasToString(UUID + ":1-60");
    }

    @Test
    void bindingsKeepTheNewestThreads() {
        Bindings bindings = Bindings.NONE.with(1, "first");
        Bindings early = bindings;
        for (long thread = 2; thread <= 5 * Bindings.MAX_THREADS; thread++) {
            bindings = bindings.with(thread, "r" + thread).with(0, "busy");
        }

        assertThat(bindings.toMap())
                .hasSize(Bindings.MAX_THREADS)
                .containsEntry(0L, "busy")
                .containsEntry(40_002L, "r40002")
                .doesNotContainKey(40_001L);
        assertThat(early.toMap()).isEqualTo(Map.of(1L, "first"));
    }

    private byte[] golden() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/golden/mysql-position-v1.bin")) {
            return in.readAllBytes();
        }
    }
}
