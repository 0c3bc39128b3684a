package io.jetcdc.postgres.internal.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

public class PositionFormatTest {
    public static final int TABLE = 0xF000_4000;
    public static final WalPosition POSITION = position(new TableDefinition(
            List.of(1),
            16_395,
            "750:16401",
            16_396,
            746,
            Map.of(16_390, new TableDefinition.Storage(16_391, 748)),
            List.of(
                    new KnownColumn(1, "id", 20, -1, 747, false, "", Map.of(), ""),
                    new KnownColumn(2, "code", 16_500, -1, 747, true, "=16399", Map.of("süß", 745), "public.größe.pin"),
                    new KnownColumn(3, "prices", 1231, (10 << 16) + 6, 749, false, "", Map.of(), ""))));

    private static WalPosition position(TableDefinition definition) {
        TableSchema schema = new TableSchema(
                new TableId("shop", "public", "größe"),
                List.of(
                        PgTypes.of(20, -1).column("id"),
                        PgTypes.of(1231, (10 << 16) + 6).column("prices")),
                0);
        return new WalPosition(
                0xEB2E_0000_0000_0001L,
                2,
                Lsn.parse("1F/16B3748"),
                16_400,
                new WalPosition.StartTime(1_750_000_000_000L, true),
                Map.of(
                        TABLE,
                        new KnownTable(TABLE, schema, true, Lsn.parse("1F/100"), List.of(0), definition, -5, false)));
    }

    @Test
    void opensVersion1() throws IOException {
        WalPosition expected = position(new TableDefinition(
                List.of(1),
                0,
                "750:16401",
                0,
                0,
                Map.of(16_390, new TableDefinition.Storage(16_391, 748)),
                List.of(
                        new KnownColumn(1, "id", 20, -1, 747, false, null, Map.of(), ""),
                        new KnownColumn(3, "prices", 1231, (10 << 16) + 6, 0, false, null, Map.of(), ""))));
        assertThat(PositionFormat.decode(golden(1))).isEqualTo(expected).hasToString("1F/16B3748");
    }

    @Test
    void opensAndWritesVersion2() throws IOException {
        assertThat(PositionFormat.decode(golden(2))).isEqualTo(POSITION);
        assertThat(PositionFormat.encode(POSITION)).isEqualTo(golden(2));
    }

    @Test
    void refusesALaterVersionAndEveryCutOfAPosition() {
        byte[] bytes = PositionFormat.encode(POSITION);
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> PositionFormat.decode(cut))
                    .isInstanceOf(CdcException.class)
                    .hasMessageContaining("damaged");
        }
        bytes[0] = 3;
        assertThatThrownBy(() -> PositionFormat.decode(bytes)).hasMessageContaining("has format 3");
    }

    @Test
    void opensASavedViewPoint() {
        XidSnapshot point = XidSnapshot.parse("4294967290:4294967301:4294967290,4294967299@1F/200");
        assertThat(point.text()).isEqualTo("4294967290:4294967301:4294967290,4294967299@1F/200");
        assertThat(List.of(-7, -6, -1, 3, 4, 5).stream().filter(xid -> point.saw(xid, 0)))
                .containsExactly(-7, -1, 4);
        assertThat(point.saw(4, Lsn.parse("1F/200"))).isFalse();
    }

    private static byte[] golden(int version) throws IOException {
        try (InputStream in =
                PositionFormatTest.class.getResourceAsStream("/golden/postgres-position-v" + version + ".hex")) {
            return HexFormat.of().parseHex(new String(in.readAllBytes()).replaceAll("\\s", ""));
        }
    }
}
