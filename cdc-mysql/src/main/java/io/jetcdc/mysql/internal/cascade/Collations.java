package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the values of a foreign key equal exactly when the server finds them so, which for text only it can say. */
final class Collations {

    private final MySqlServerInfo server;
    private final Map<List<Object>, Weights> columns = new HashMap<>();

    private record Weights(String collation, Map<String, String> byText) {}

    Collations(MySqlServerInfo server) {
        this.server = server;
    }

    RowKey comparable(CascadeGraph.Edge edge, @Nullable Object[] values) {
        prepare(edge, Collections.singletonList(values));
        @Nullable Object[] comparable = values.clone();
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text && isText(edge, i)) {
                comparable[i] = weights(edge, i).byText.get(text);
            }
        }
        return new RowKey(comparable);
    }

    /** Asks for many values' weights in few queries. */
    void prepare(CascadeGraph.Edge edge, List<@Nullable Object[]> references) {
        for (int i = 0; i < edge.to.length; i++) {
            if (isText(edge, i)) {
                Weights weights = weights(edge, i);
                Set<String> unknown = new LinkedHashSet<>();
                for (@Nullable Object[] values : references) {
                    if (values[i] instanceof String text && !weights.byText.containsKey(text)) {
                        unknown.add(text);
                    }
                }
                ask(weights, List.copyOf(unknown));
            }
        }
    }

    void forget() {
        columns.clear();
    }

    private void ask(Weights weights, List<String> texts) {
        List<String> answers = new TableQueries(server).weights(weights.collation, texts);
        for (int i = 0; i < texts.size(); i++) {
            weights.byText.put(texts.get(i), answers.get(i));
        }
    }

    private Weights weights(CascadeGraph.Edge edge, int part) {
        ColumnDef column = edge.child.columns.get(edge.to[part]);
        return columns.computeIfAbsent(
                List.of(edge.child.id, column.name()),
                absent ->
                        new Weights(TableQueries.collation(server.session(), edge.child.id, column), new HashMap<>()));
    }

    private static boolean isText(CascadeGraph.Edge edge, int part) {
        ColumnDef column = edge.child.columns.get(edge.to[part]);
        return column.kind().isString() && !column.isBinary();
    }
}
