package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.postgres.internal.connection.Quote;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table's captured columns, and how each is parsed. Snapshot and log share it. */
public final class RowLayout {
    /** A column as the catalog or the log describes it. */
    public record Field(String name, int typeOid, PgType type) {}

    public final TableSchema schema;
    /** The captured fields, in the row's order. */
    public final List<Field> fields;
    /** The type of each value of a row. */
    public final PgType[] types;

    public RowLayout(TableId id, List<Field> fields, List<String> key) {
        this.fields = fields;
        types = fields.stream().map(Field::type).toArray(PgType[]::new);
        schema = new TableSchema(
                id,
                fields.stream().map(field -> field.type().column(field.name())).toList(),
                key.stream().mapToInt(this::indexOf).toArray());
    }

    /** Returns a column's index in the row, or -1. */
    public int indexOf(String name) {
        return IntStream.range(0, fields.size())
                .filter(index -> fields.get(index).name().equals(name))
                .findFirst()
                .orElse(-1);
    }

    /** Returns the start of a query for the given values of rows, without those of inheriting tables. */
    public String select(int[] indexes, boolean partitioned) {
        return Arrays.stream(indexes).mapToObj(this::quoted).collect(Collectors.joining(", ", "SELECT ", " FROM "))
                + (partitioned ? "" : "ONLY ")
                + Quote.table(schema.id());
    }

    public String quoted(int index) {
        return Quote.name(fields.get(index).name());
    }

    public int[] keyIndexes() {
        return IntStream.range(0, schema.keySize()).map(schema::keyColumn).toArray();
    }

    public PgType[] typesOf(int[] indexes) {
        return Arrays.stream(indexes).mapToObj(index -> types[index]).toArray(PgType[]::new);
    }
}
