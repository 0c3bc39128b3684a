package io.jetcdc.changelog.internal.definition;

import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.DocumentSpec;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the section {@code views} of a definition, whose values are texts, lists of texts and further sections. */
public final class ViewKeys {
    private static final Pattern MEASURE = Pattern.compile("(?is)(count|sum|min|max|avg)\\s*\\((.+)\\)");

    private final String path;
    private final Map<?, ?> keys;
    private final String schema;

    private ViewKeys(String path, @Nullable Object section, String schema) {
        if (!(section instanceof Map<?, ?> map)) {
            throw new IllegalArgumentException(path + " takes lines of 'key: value'");
        }
        this.path = path;
        this.keys = map;
        this.schema = schema;
    }

    /** Returns the views of a whole definition. A table without a schema is in the URL's database, or in PostgreSQL's public. */
    public static CacheSpec of(ChangeLogDefinition definition) {
        boolean postgres = definition.url().scheme().startsWith("postgres");
        return read(
                definition.name(),
                definition,
                postgres
                        ? "public"
                        : Objects.requireNonNullElse(definition.url().database(), ""));
    }

    /** Fails unless the section makes sense by itself. */
    static void check(ChangeLogDefinition definition) {
        read("views", definition, "any");
    }

    /** Fails unless the section fits the rest of the definition. */
    static void checkWhole(ChangeLogDefinition definition) {
        if (!definition.has(Setting.MAP) || definition.has(Setting.MAP_CLUSTER)) {
            throw new IllegalArgumentException("Views need a change log to a map in the same cluster");
        } else if (!definition.flag(Setting.REFRESH_ON_SCHEMA_CHANGE, true)) {
            throw new IllegalArgumentException(
                    "Views need " + Setting.REFRESH_ON_SCHEMA_CHANGE.key + ", to stay equal to their tables");
        } else if (of(definition).maps().contains(definition.text(Setting.MAP))) {
            throw new IllegalArgumentException(
                    "A view has the name of the change log's map, '" + definition.text(Setting.MAP) + "'");
        }
    }

    private static CacheSpec read(String name, ChangeLogDefinition definition, String schema) {
        ViewKeys views =
                new ViewKeys(Setting.VIEWS.key, definition.values().getOrDefault(Setting.VIEWS, Map.of()), schema);
        List<ViewSpec> specs = views.names().stream()
                .map(view -> views.section(view).view(Names.map(view)))
                .toList();
        return new CacheSpec(name, List.of(), specs, false, "");
    }

    private ViewSpec view(String name) {
        if (keys.containsKey("aggregate") == keys.containsKey("document")) {
            throw new IllegalArgumentException(path + " needs either 'aggregate: TABLE' or 'document: TABLE'");
        } else if (keys.containsKey("document")) {
            allow("document", "columns", "children", "lookups");
            return new DocumentSpec(name, node("document"), null);
        }
        allow("aggregate", "group-by", "fields");
        AggregateSpec spec = AggregateSpec.of(name, table("aggregate"));
        spec = keys.containsKey("group-by") ? spec.by(texts("group-by")) : spec;
        ViewKeys fields = section("fields");
        for (String field : fields.names()) {
            Matcher measure = MEASURE.matcher(fields.text(field).strip());
            if (!measure.matches()) {
                throw new IllegalArgumentException(
                        fields.path + "." + field + " takes count(*), or count, sum, min, max or avg of a (column)");
            }
            String function = measure.group(1).toUpperCase(Locale.ROOT);
            AggregateSpec.Kind kind =
                    function.equals("AVG") ? AggregateSpec.Kind.AVERAGE : AggregateSpec.Kind.valueOf(function);
            String column = measure.group(2).strip();
            spec = spec.with(kind, kind == AggregateSpec.Kind.COUNT && column.equals("*") ? null : column, field);
        }
        return spec;
    }

    private NodeSpec node(String tableKey) {
        NodeSpec node = NodeSpec.of(table(tableKey));
        node = keys.containsKey("columns") ? node.showing(texts("columns")) : node;
        for (String kind : List.of("children", "lookups")) {
            ViewKeys links = section(kind);
            for (String field : links.names()) {
                ViewKeys link = links.section(field);
                link.allow("table", "by", "columns", "children", "lookups");
                node = node.with(field, kind.equals("children"), link.node("table"), link.texts("by"));
            }
        }
        return node;
    }

    private void allow(String... valid) {
        for (String name : names()) {
            if (!List.of(valid).contains(name)) {
                throw new IllegalArgumentException(
                        "The key '" + path + "." + name + "' is unknown. Valid there are " + String.join(", ", valid));
            }
        }
    }

    private List<String> names() {
        return keys.keySet().stream().map(String.class::cast).toList();
    }

    private ViewKeys section(String key) {
        return new ViewKeys(path + "." + key, keys.containsKey(key) ? keys.get(key) : Map.of(), schema);
    }

    private String table(String key) {
        String name = text(key);
        return name.contains(".") || schema.isEmpty() ? name : schema + "." + name;
    }

    private String text(String key) {
        if (!(keys.get(key) instanceof String text)) {
            throw new IllegalArgumentException(path + " needs '" + key + "', with one text");
        }
        return text;
    }

    private String[] texts(String key) {
        if (keys.get(key) instanceof List<?> list) {
            return list.stream().map(String.class::cast).toArray(String[]::new);
        }
        return new String[] {text(key)};
    }
}
