package io.jetcdc.cache.internal.plan;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.internal.transform.state.ValueKeys;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns of a table that a view groups or joins by. */
final class KeyColumns {
    private final RowFeed feed;
    private final TableSchema schema;
    private final TextComparison texts;
    private final int[] indexes;
    private final @Nullable Collation[] collations;

    KeyColumns(RowFeed feed, TableSchema schema, int[] indexes, TextComparison texts) {
        this.feed = feed;
        this.schema = schema;
        this.texts = texts;
        this.indexes = indexes;
        this.collations = new Collation[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            Column column = column(i);
            boolean text = column.type() == ValueType.STRING;
            collations[i] = text && !column.array() ? texts.collationOf(schema.id(), column.name()) : null;
            if (column.array() || column.type() == ValueType.JSON || (text && collations[i] == null)) {
                throw feed.refusal(
                        "groups or joins by " + describe(i)
                                + ", and only the database can tell which values of that type or collation are equal.",
                        "use another column, such as a generated one of plain text.");
            }
        }
    }

    int size() {
        return indexes.length;
    }

    /** Returns a key that is equal to that of another row if the database finds these columns equal, or both NULL. */
    Object keyOf(@Nullable Object[] row) {
        @Nullable Object[] values = new Object[indexes.length];
        for (int i = 0; i < values.length; i++) {
            Collation collation = collations[i];
            Object value = row[indexes[i]];
            values[i] = collation != null && value instanceof String text ? texts.weightOf(collation, text) : value;
        }
        return values.length == 1 && values[0] instanceof Long number ? number : ValueKeys.of(values);
    }

    boolean hasNull(@Nullable Object[] row) {
        for (int index : indexes) {
            if (row[index] == null) {
                return true;
            }
        }
        return false;
    }

    /** Asks the database about the texts of many rows at once. */
    void prepare(List<@Nullable Object[]> rows) {
        for (int i = 0; i < indexes.length; i++) {
            int index = indexes[i];
            Collation collation = collations[i];
            if (collation != null) {
                texts.prepare(
                        collation,
                        rows.stream()
                                .map(row -> row[index])
                                .filter(String.class::isInstance)
                                .map(String.class::cast)
                                .toList());
            }
        }
    }

    /** Fails unless these columns can be joined with others. */
    void requireLike(KeyColumns other, String field) {
        if (size() != other.size()) {
            throw feed.refusal(
                    "joins " + size() + " columns of " + schema.id() + " with " + other.size() + " of "
                            + other.schema.id() + " for '" + field + "'.",
                    "name one column for each column of the primary key, in its order.");
        }
        for (int i = 0; i < size(); i++) {
            if (!kind(i).equals(other.kind(i))) {
                throw feed.refusal(
                        "joins " + describe(i) + " with " + other.describe(i) + ", which are not compared alike.",
                        "give both the same type and collation.");
            }
        }
    }

    private Object kind(int i) {
        return switch (column(i).type()) {
            case INT, LONG, BIG_INTEGER, DECIMAL -> ValueType.DECIMAL;
            case STRING -> Objects.requireNonNull(collations[i]);
            default -> column(i).type();
        };
    }

    private String describe(int i) {
        Collation collation = collations[i];
        return schema.id() + "." + column(i).name() + " (" + column(i).sqlType()
                + (collation == null ? "" : ", " + collation.name()) + ")";
    }

    private Column column(int i) {
        return schema.columns().get(indexes[i]);
    }
}
