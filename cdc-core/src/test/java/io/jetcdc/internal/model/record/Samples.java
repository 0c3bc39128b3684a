package io.jetcdc.internal.model.record;

import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Records for the tests of this package. */
final class Samples {
    /** Finds the hooks as a member does. */
    static final SerializationService SERIALIZATION = new DefaultSerializationServiceBuilder().build();

    private Samples() {}

    /** Returns a record with every type of value and every field set. The golden file holds it. */
    static RowChange everything() {
        List<Column> columns = new ArrayList<>();
        for (ValueType type : Arrays.copyOf(ValueType.values(), 17)) {
            columns.add(Column.of(type.name().toLowerCase(Locale.ROOT), type, "sql"));
        }
        columns.add(new Column("prices", ValueType.DECIMAL, true, "numeric[]", 30, 2));
        Object[] after = {
            true,
            -1,
            Long.MAX_VALUE,
            BigInteger.TWO.pow(64),
            new BigDecimal("1.50"),
            1.1f,
            Double.NaN,
            "é\"\n\uD800😀",
            "{\"a\":\n[1]}",
            new byte[] {0, -1},
            new UUID(1, 2),
            LocalDate.of(1, 2, 3),
            LocalTime.of(4, 5),
            OffsetTime.parse("04:05:06.007+02:00"),
            Duration.ofMinutes(-90),
            LocalDateTime.parse("2024-02-29T10:00:00.000001"),
            Instant.EPOCH,
            List.of(Arrays.asList(new BigDecimal("123456789012345678901234.00"), null))
        };
        Object[] before = new Object[after.length];
        Arrays.fill(before, Absent.VALUE);
        before[0] = false;
        return new RowChange(
                Operation.UPDATE,
                new TableSchema(new TableId("shop", "public", "all"), columns, 2, 1),
                before,
                after,
                1_700_000_000_000L,
                42,
                3,
                new Provenance(
                        "shop", -9, "tx", "0/16B3748", 8L, "UPDATE all", "request", new Tablet("t", "", "80"), 2),
                new SchemaChange(Map.of(), Map.of("a", "int"), "ALTER"),
                true);
    }

    static RowChange insert(String table, List<Column> columns, Object... row) {
        TableSchema schema = new TableSchema(new TableId("d", "d", table), columns, 0);
        return RowChange.of(Operation.INSERT, schema, null, row, 5, 1, Provenance.of("", 1));
    }
}
