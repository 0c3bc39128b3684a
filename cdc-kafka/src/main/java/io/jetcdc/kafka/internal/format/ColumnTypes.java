package io.jetcdc.kafka.internal.format;

import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names that messages give to the types of columns, such as {@code date_time} or {@code int[]}. */
public final class ColumnTypes {
    private static final String ARRAY = "[]";

    private ColumnTypes() {}

    public static String nameOf(Column column) {
        return column.type().name().toLowerCase(Locale.ROOT) + (column.array() ? ARRAY : "");
    }

    public static List<String> keyNames(TableSchema schema) {
        return IntStream.range(0, schema.keySize())
                .mapToObj(n -> schema.columns().get(schema.keyColumn(n)).name())
                .toList();
    }

    /** Describes a key in JSON, where all integers look alike. */
    static String jsonKeyForm(TableSchema schema) {
        return IntStream.range(0, schema.keySize())
                .mapToObj(n -> schema.columns().get(schema.keyColumn(n)))
                .map(column -> column.name() + " "
                        + switch (column.type()) {
                            case INT, LONG, BIG_INTEGER -> "integer";
                            default -> nameOf(column) + " " + column.scale();
                        })
                .collect(Collectors.joining(","));
    }

    public static TableSchema schema(TableId table, List<String> names, List<String> types, List<String> key) {
        if (names.size() != types.size() || !names.containsAll(key)) {
            throw new ParsingException("The columns, the types and the key of " + table + " do not fit together");
        }
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String type = types.get(i);
            columns.add(new Column(names.get(i), valueType(type), type.endsWith(ARRAY), type, -1, -1));
        }
        return new TableSchema(
                table, columns, key.stream().mapToInt(names::indexOf).toArray());
    }

    private static ValueType valueType(String name) {
        try {
            return ValueType.valueOf(name.replace(ARRAY, "").toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new ParsingException("The column type '" + name + "' is unknown: use a newer release of Jet CDC", e);
        }
    }
}
