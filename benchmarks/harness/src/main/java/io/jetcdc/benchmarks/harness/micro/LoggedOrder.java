package io.jetcdc.benchmarks.harness.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.value.Charsets;
import io.jetcdc.mysql.internal.value.LogValues;
import io.jetcdc.mysql.internal.value.ValueReader;
import io.jetcdc.mysql.internal.value.WireType;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of one order as each database logs them, and the sources' decoders for them. */
final class LoggedOrder {
    private static final String NOTE = "0123456789".repeat(10);

    /** PostgreSQL sends a kind and a length before each text. */
    private static final int PG_VALUE_HEADER = 5;

    private record Field(String name, int oid, String text, WireType wire, String binlogHex) {}

    private static final List<Field> FIELDS = List.of(
            new Field("id", 20, "1000000", new WireType(8, 0, 0), "40420f0000000000"),
            new Field("quantity", 23, "12345", new WireType(3, 0, 0), "39300000"),
            new Field("customer", 1043, "ada.lovelace", new WireType(15, 128, 0), "0c" + hex("ada.lovelace")),
            new Field("status", 1043, "dispatched", new WireType(15, 128, 0), "0a" + hex("dispatched")),
            new Field("amount", 1700, "12345.67", new WireType(246, 12, 2), "800000303943"),
            new Field("created", 1114, "2026-03-14 15:09:26.535897", new WireType(18, 0, 6), "99b95cf25a082d59"),
            new Field("paid", 16, "t", new WireType(1, 0, 0), "01"),
            new Field("note", 25, NOTE, new WireType(252, 2, 0), "6400" + hex(NOTE)));

    private final PgType[] types =
            FIELDS.stream().map(field -> PgTypes.of(field.oid(), -1)).toArray(PgType[]::new);
    private final byte[][] texts =
            FIELDS.stream().map(field -> field.text().getBytes(UTF_8)).toArray(byte[][]::new);
    private final ValueReader[] readers =
            FIELDS.stream().map(LoggedOrder::reader).toArray(ValueReader[]::new);
    private final byte[] image =
            HexFormat.of().parseHex(FIELDS.stream().map(Field::binlogHex).collect(Collectors.joining()));

    TableSchema schema() {
        return new TableSchema(
                new TableId("bench", "public", "orders"),
                FIELDS.stream()
                        .map(field -> PgTypes.of(field.oid(), -1).column(field.name()))
                        .toList(),
                0);
    }

    @Nullable
    Object[] fromPgOutput() {
        @Nullable Object[] row = new Object[types.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = types[i].parse(texts[i], 0, texts[i].length);
        }
        return row;
    }

    @Nullable
    Object[] fromBinlog() {
        Bytes in = new Bytes(image);
        @Nullable Object[] row = new Object[readers.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = readers[i].read(in);
        }
        return row;
    }

    int pgOutputBytes() {
        return Arrays.stream(texts)
                .mapToInt(text -> PG_VALUE_HEADER + text.length)
                .sum();
    }

    int binlogBytes() {
        return image.length;
    }

    private static ValueReader reader(Field field) {
        WireType wire = field.wire();
        ColumnDef column =
                new ColumnDef(field.name(), wire.kind(), false, wire.size(), wire.scale(), "utf8mb4", List.of());
        return LogValues.reader(column, wire, new Charsets(query -> List.of()));
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
