package io.jetcdc.changelog.internal.definition;

import io.jetcdc.internal.spi.Flag;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a change log's definition, in the order in which they are written. */
public enum Setting {
    VERSION("version", Kind.NUMBER),
    NAME("name", Kind.TEXT),
    CHECKPOINT_INTERVAL("checkpoint-interval-ms", Kind.NUMBER),
    URL("source.url", Kind.TEXT),
    PASSWORD("source.password", Kind.TEXT),
    TABLES("source.tables", Kind.LIST),
    COLUMNS("source.columns", Kind.LIST),
    SNAPSHOT("source.snapshot", Kind.FLAG),
    REFRESH_ON_LOST_POSITION(Flag.REFRESH_ON_LOST_POSITION),
    REFRESH_ON_SCHEMA_CHANGE(Flag.REFRESH_ON_SCHEMA_CHANGE),
    SKIP_UNREADY_TABLES(Flag.SKIP_UNREADY_TABLES),
    SERVERS("kafka.servers", Kind.LIST),
    FORMAT("kafka.format", Kind.TEXT),
    SCHEMA_REGISTRY("kafka.schema-registry", Kind.TEXT),
    TOPIC("kafka.topic", Kind.TEXT),
    PARTITIONS("kafka.partitions", Kind.NUMBER),
    REPLICATION_FACTOR("kafka.replication-factor", Kind.NUMBER),
    TOMBSTONES("kafka.tombstones", Kind.FLAG),
    TOPIC_CONFIG("kafka.topic-config", Kind.PAIRS),
    PROPERTIES("kafka.properties", Kind.PAIRS),
    MAP("map.name", Kind.TEXT),
    MAP_CLUSTER("map.cluster", Kind.TEXT),
    MAP_ALLOW_EXPIRY("map.allow-expiry", Kind.FLAG),
    VIEWS("views", Kind.TREE);

    /** The type of a value: a {@code String}, {@code Integer}, {@code Boolean}, a list or map of texts, or a map of any of the last three. */
    enum Kind {
        TEXT("text"),
        NUMBER("a whole number"),
        FLAG("true or false"),
        LIST("a list of texts"),
        PAIRS("lines of 'key: value'"),
        TREE("sections of 'key: value'");

        final String description;

        Kind(String description) {
            this.description = description;
        }
    }

    final String key;
    final Kind kind;

    Setting(Flag flag) {
        this(flag.yamlKey, Kind.FLAG);
    }

    Setting(String key, Kind kind) {
        this.key = key;
        this.kind = kind;
    }

    public String key() {
        return key;
    }

    static @Nullable Setting find(String key) {
        return Arrays.stream(values())
                .filter(setting -> setting.key.equals(key))
                .findFirst()
                .orElse(null);
    }

    static boolean isSection(String key) {
        return Arrays.stream(values()).anyMatch(setting -> setting.key.startsWith(key + "."));
    }

    /** Names the valid key that is spelled most like an unknown one, which may also stand in the wrong section. */
    static IllegalArgumentException unknown(String key) {
        String typed = key.toLowerCase(Locale.ROOT);
        String nearest = Arrays.stream(values())
                .flatMap(setting -> Stream.of(setting.key, setting.section()))
                .filter(valid -> !valid.isEmpty())
                .min(Comparator.comparingInt((String valid) ->
                                Math.min(distance(typed, valid), distance(leaf(typed), leaf(valid)) + 2))
                        .thenComparingInt(valid -> distance(typed, valid)))
                .orElseThrow();
        // Without the space after its colon, a line can become one key that holds a password.
        return new IllegalArgumentException("The key '" + key.replaceFirst("(?s)([:= ]).+", "$1...")
                + "' is unknown. The nearest valid one is '" + nearest + "'");
    }

    /** Returns the key that this one stands under, or no text. */
    String section() {
        return key.substring(0, Math.max(0, key.indexOf('.')));
    }

    String leaf() {
        return leaf(key);
    }

    private static String leaf(String key) {
        return key.substring(key.lastIndexOf('.') + 1);
    }

    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
