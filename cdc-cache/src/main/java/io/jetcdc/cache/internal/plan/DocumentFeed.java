package io.jetcdc.cache.internal.plan;

import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.internal.model.json.RowJson;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a document the JSON of each row of one of its tables, with the keys of the joins that the row will pass. */
final class DocumentFeed extends RowFeed {
    /** Starts a key that no row has, since {@link ValueKeys} uses only the lowest 256 characters. */
    private static final String NO_MATCH = "\uFFFF";

    private final NodeSpec node;
    private final NodeSpec.@Nullable Link parent;
    private final int input;

    DocumentFeed(String view, NodeSpec node, NodeSpec.@Nullable Link parent, int input) {
        super(view, node.table(), node.filter());
        this.node = node;
        this.parent = parent;
        this.input = input;
    }

    @Override
    Binding bind(TableSchema schema, TextComparison texts) {
        int[] primary =
                IntStream.range(0, schema.keySize()).map(schema::keyColumn).toArray();
        List<KeyColumns> keys = new ArrayList<>();
        for (NodeSpec.Link link : node.links()) {
            keys.add(new KeyColumns(this, schema, link.many() ? primary : indexesOf(schema, link.columns()), texts));
        }
        if (parent != null) {
            keys.add(
                    new KeyColumns(this, schema, parent.many() ? indexesOf(schema, parent.columns()) : primary, texts));
        }
        Function<@Nullable Object[], String> json = json(schema);
        int joins = node.links().size();
        return new Binding(keys, (id, row) -> {
            if (parent != null && keys.get(joins).hasNull(row)) {
                return null;
            }
            // A key of one integer is its own order.
            int ordered = parent != null && parent.many() && !(id instanceof Long) ? primary.length : 0;
            @Nullable Object[] values = new Object[joins + 1 + ordered];
            for (int i = 0; i < keys.size(); i++) {
                Object key =
                        keys.get(i).hasNull(row) ? NO_MATCH + id : keys.get(i).keyOf(row);
                values[i] = key.equals(id) ? id : key;
            }
            if (parent == null) {
                Object key = EntryKeys.of(schema.keyOf(row));
                values[joins] = key.equals(id) ? id : key;
            }
            for (int i = 0; i < ordered; i++) {
                values[joins + 1 + i] = row[primary[i]];
            }
            return new Delta(input, Objects.requireNonNull(values[0]), id, values, json.apply(row));
        });
    }

    @Override
    boolean replaces(Delta before, Delta after) {
        return before.key.equals(after.key);
    }

    /** A link takes the place of a column of its name. The last join closes the object. */
    private Function<@Nullable Object[], String> json(TableSchema schema) {
        List<String> names = node.columns().isEmpty()
                ? schema.columns().stream().map(Column::name).toList()
                : node.columns();
        int[] shown = indexesOf(
                schema, names.stream().filter(name -> !node.hasLink(name)).toList());
        RowJson writer = RowJson.of(new TableSchema(
                schema.id(), IntStream.of(shown).mapToObj(schema.columns()::get).toList()));
        return row -> {
            @Nullable Object[] values = new Object[shown.length];
            for (int i = 0; i < shown.length; i++) {
                values[i] = row[shown[i]];
            }
            String json = writer.part(values, false);
            return node.links().isEmpty() ? json : json.substring(0, json.length() - 1);
        };
    }
}
