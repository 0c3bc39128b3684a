package io.jetcdc.postgres.internal.snapshot;

import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.Types;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.Quote;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the server orders a key.
 *
 * @param parts for each column its number, its type, its collation or nothing, and whether that is by code point
 */
public record PostgresKeyOrder(List<Part> parts) {
    private static final String SEPARATOR = "\0";
    private static final int FIELDS = 4;

    // Their text reads back exactly, and their comparison operators are the ones of their index.
    private static final Set<String> EXACT = Set.of(
            "bool",
            "int2",
            "int4",
            "int8",
            "oid",
            "numeric",
            "money",
            "float4",
            "float8",
            "text",
            "varchar",
            "bpchar",
            "name",
            "bytea",
            "uuid",
            "date",
            "time",
            "timetz",
            "timestamp",
            "timestamptz",
            "interval",
            "inet",
            "cidr",
            "macaddr",
            "macaddr8",
            "pg_lsn");

    private static final String COLLATION = """
            SELECT c.oid::regcollation::text AS name,
                   d.encoding = pg_char_to_encoding('UTF8') AND CASE c.collprovider
                       WHEN 'd' THEN d.datcollate IN ('C', 'POSIX') AND coalesce(to_jsonb(d) ->> 'datlocprovider', 'c') = 'c'
                       ELSE c.collprovider = 'c' AND c.collcollate IN ('C', 'POSIX') END AS by_code_point
            FROM pg_collation c, pg_database d WHERE c.oid = ?::text::oid AND d.datname = current_database()""";

    public record Part(int number, String type, String collation, boolean byCodePoint) {
        public String sql(@Nullable Object value) {
            return Quote.value(type.equals("money") ? Quote.money(value) : value) + "::" + type
                    + (collation.isEmpty() ? "" : " COLLATE " + collation);
        }
    }

    /** Returns the order of a table's key, or null if the key cannot bound a query exactly. */
    public static @Nullable PostgresKeyOrder of(PostgresSession session, Types types, CatalogTable table) {
        List<Part> parts = new ArrayList<>();
        for (CatalogTable.Attribute column : table.keyAttributes()) {
            Types.Entry type = types.base(session, column.type());
            if (type == null) {
                return null;
            }
            boolean builtIn = type.schema().equals("pg_catalog") && EXACT.contains(type.localName());
            if (!builtIn && !(type.isEnum() && type.equals(types.entry(session, column.type())))) {
                return null;
            }
            String name = builtIn ? type.localName() : type.name();
            boolean plainText = name.equals("text") || name.equals("varchar");
            parts.add(
                    column.collation() == 0
                            ? new Part(column.number(), name, "", false)
                            : session.one(
                                    COLLATION,
                                    row -> new Part(
                                            column.number(),
                                            name,
                                            row.getString("name"),
                                            plainText && row.getBoolean("by_code_point")),
                                    Integer.toUnsignedString(column.collation())));
        }
        return parts.isEmpty() ? null : new PostgresKeyOrder(parts);
    }

    public static PostgresKeyOrder parse(String text) {
        String[] fields = text.split(SEPARATOR, -1);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i + FIELDS <= fields.length; i += FIELDS) {
            parts.add(new Part(
                    Integer.parseInt(fields[i]), fields[i + 1], fields[i + 2], Boolean.parseBoolean(fields[i + 3])));
        }
        return new PostgresKeyOrder(parts);
    }

    public String text() {
        return parts.stream()
                .map(part -> String.join(
                        SEPARATOR,
                        Integer.toString(part.number),
                        part.type,
                        part.collation,
                        Boolean.toString(part.byCodePoint)))
                .collect(Collectors.joining(SEPARATOR));
    }

    /** Returns a key as a row of SQL. */
    public String sql(@Nullable Object[] key) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).sql(key[i]))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** Compares here where the order is certain, and else asks the server. */
    public int compare(@Nullable Object[] a, @Nullable Object[] b, Supplier<PostgresSession> server) {
        for (int i = 0; i < parts.size(); i++) {
            Integer order = compare(parts.get(i), a[i], b[i]);
            if (order == null) {
                String left = sql(a);
                String right = sql(b);
                return server.get()
                        .command(
                                "SELECT (" + left + " > " + right + ")::int - (" + left + " < " + right + ")::int",
                                row -> row.getInt(1));
            } else if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static @Nullable Integer compare(Part part, @Nullable Object a, @Nullable Object b) {
        if (Objects.equals(a, b)) {
            return 0;
        } else if ((a instanceof Integer || a instanceof Long) && (b instanceof Integer || b instanceof Long)) {
            return Long.compare(((Number) a).longValue(), ((Number) b).longValue());
        } else if (a instanceof UUID left && b instanceof UUID right) {
            int high = Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
            return high != 0
                    ? high
                    : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
        } else if (a instanceof String left && b instanceof String right && part.byCodePoint) {
            return Arrays.compareUnsigned(
                    left.getBytes(StandardCharsets.UTF_8), right.getBytes(StandardCharsets.UTF_8));
        } else if (a instanceof byte[] left && b instanceof byte[] right) {
            return Arrays.compareUnsigned(left, right);
        } else if (a instanceof BigDecimal left && b instanceof BigDecimal right) {
            return left.compareTo(right);
        } else if (a instanceof Instant left && b instanceof Instant right) {
            return left.compareTo(right);
        } else if (a instanceof LocalDateTime left && b instanceof LocalDateTime right) {
            return left.compareTo(right);
        } else if (a instanceof LocalDate left && b instanceof LocalDate right) {
            return left.compareTo(right);
        }
        return null;
    }
}
