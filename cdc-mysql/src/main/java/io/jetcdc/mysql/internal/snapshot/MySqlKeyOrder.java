package io.jetcdc.mysql.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.value.Times;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the server orders a primary key, and how a key is written in SQL. */
public final class MySqlKeyOrder {
    // Text in these survives the way to Java and back, so that it can bound a query exactly.
    private static final Set<String> LOSSLESS =
            Set.of("utf8mb4", "utf8mb3", "latin1", "ascii", "utf16", "utf16le", "utf32");
    private static final Set<Kind> ORDERED = Set.of(
            Kind.DECIMAL,
            Kind.YEAR,
            Kind.DATE,
            Kind.TIME,
            Kind.DATETIME,
            Kind.TIMESTAMP,
            Kind.CHAR,
            Kind.VARCHAR,
            Kind.UUID,
            Kind.INET4,
            Kind.INET6);

    private final List<Part> parts;

    /** One column of the key; {@code collation} is empty unless it is text. */
    private record Part(Kind kind, String collation) {
        String literal(Object value) {
            if (value instanceof byte[] bytes) {
                return SqlText.literal(bytes);
            } else if (value instanceof Number) {
                return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
            } else if (!collation.isEmpty()) {
                return "CONVERT(_utf8mb4 " + SqlText.literal(value.toString().getBytes(UTF_8)) + " USING "
                        + SqlText.name(collation.split("_", -1)[0]) + ") COLLATE " + SqlText.name(collation);
            }
            String text = SqlText.literal(Times.text(value, 6));
            return isOrderedByServer() ? "CAST(" + text + " AS " + kind + ")" : text;
        }

        boolean isOrderedByServer() {
            return !collation.isEmpty() || kind == Kind.UUID || kind == Kind.INET4 || kind == Kind.INET6;
        }
    }

    private MySqlKeyOrder(List<Part> parts) {
        this.parts = parts;
    }

    /** Returns the order of a table's key, or null if its index cannot serve exact ranges. */
    static @Nullable MySqlKeyOrder of(MySqlSession session, TableId id, String index, List<ColumnDef> key) {
        if (key.isEmpty()
                || !session.query("SHOW KEYS FROM " + SqlText.name(id) + " WHERE Key_name = " + SqlText.literal(index)
                                + " AND (Sub_part IS NOT NULL OR Collation = 'D' OR Index_type = 'HASH')")
                        .isEmpty()) {
            return null;
        }
        List<Part> parts = new ArrayList<>();
        for (ColumnDef column : key) {
            boolean text = column.kind().isString() && !column.isBinary();
            if (!(column.kind().isInteger() || ORDERED.contains(column.kind()))
                    || (text && !LOSSLESS.contains(column.charset()))) {
                return null;
            }
            String collation = text ? TableQueries.collation(session, id, column) : "";
            parts.add(new Part(column.kind(), collation));
        }
        return new MySqlKeyOrder(parts);
    }

    /** Reads what {@link #text} wrote. */
    public static MySqlKeyOrder parse(String text) {
        return new MySqlKeyOrder(
                Arrays.stream(text.substring(0, text.indexOf(';')).split(",", -1))
                        .map(part -> part.split(":", -1))
                        .map(fields -> new Part(Kind.valueOf(fields[0]), fields[1]))
                        .toList());
    }

    /** Returns a condition for the keys after a key, or for those up to and including it. */
    String bound(List<String> columns, @Nullable Object[] key, boolean after) {
        // Spelled out, because the server does not use an index for a comparison of rows.
        String condition = "";
        for (int i = parts.size() - 1; i >= 0; i--) {
            String column = SqlText.name(columns.get(i));
            String value = parts.get(i).literal(Objects.requireNonNull(key[i]));
            condition = condition.isEmpty()
                    ? column + (after ? " > " : " <= ") + value
                    : "(" + column + (after ? " > " : " < ") + value + " OR (" + column + " = " + value + " AND "
                            + condition + "))";
        }
        return condition;
    }

    String equal(List<String> columns, @Nullable Object[] key) {
        return IntStream.range(0, parts.size())
                .mapToObj(i ->
                        SqlText.name(columns.get(i)) + " = " + parts.get(i).literal(Objects.requireNonNull(key[i])))
                .collect(Collectors.joining(" AND ", "(", ")"));
    }

    public int compare(@Nullable Object[] a, @Nullable Object[] b, Supplier<MySqlSession> session) {
        int order = 0;
        for (int i = 0; i < parts.size() && order == 0; i++) {
            order = compare(parts.get(i), Objects.requireNonNull(a[i]), Objects.requireNonNull(b[i]), session);
        }
        return order;
    }

    private static int compare(Part part, Object a, Object b, Supplier<MySqlSession> session) {
        if (a.equals(b)) {
            return 0;
        } else if (part.isOrderedByServer()) {
            String left = part.literal(a);
            String right = part.literal(b);
            return Integer.parseInt(
                    session.get().value("SELECT (" + left + " > " + right + ") - (" + left + " < " + right + ")"));
        } else if (a instanceof byte[] left && b instanceof byte[] right) {
            return Arrays.compareUnsigned(left, right);
        } else if (a instanceof Duration left && b instanceof Duration right) {
            return left.compareTo(right);
        } else if ((a instanceof Long || a instanceof Integer) && (b instanceof Long || b instanceof Integer)) {
            return Long.compare(((Number) a).longValue(), ((Number) b).longValue());
        } else if (a instanceof Number && b instanceof Number) {
            return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
        }
        // As text, dates are in order together with those that the calendar lacks.
        return Times.text(a, 6).compareTo(Times.text(b, 6));
    }

    /** Returns a text that also changes when other columns of the same types become the key. */
    String text(List<String> columns) {
        return parts.stream().map(part -> part.kind + ":" + part.collation).collect(Collectors.joining(",")) + ";"
                + columns;
    }
}
