package io.jetcdc.kafka.internal.debezium;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Debezium's properties that choose how values are written.
 *
 * @param decimals {@code precise}, {@code double} or {@code string}
 * @param preciseUnsigned whether BIGINT UNSIGNED is a decimal and not a {@code long}
 */
public record DebeziumModes(String decimals, boolean preciseUnsigned) {
    static final String DECIMALS = "decimal.handling.mode";
    static final String UNSIGNED = "bigint.unsigned.handling.mode";

    private static final Map<String, List<String>> CHOICES = Map.of(
            DECIMALS,
            List.of("precise", "double", "string"),
            UNSIGNED,
            List.of("long", "precise"),
            "time.precision.mode",
            List.of("adaptive", "adaptive_time_microseconds"),
            "binary.handling.mode",
            List.of("bytes"),
            "interval.handling.mode",
            List.of("numeric"),
            "hstore.handling.mode",
            List.of("json"));

    public static DebeziumModes of(Map<String, String> properties) {
        return new DebeziumModes(
                plain(properties.getOrDefault(DECIMALS, "precise")),
                plain(properties.getOrDefault(UNSIGNED, "long")).equals("precise"));
    }

    /** Throws {@link IllegalArgumentException} for a mode that is not supported. */
    public static void check(String key, String value) {
        List<String> choices = CHOICES.get(key);
        if (choices != null && !choices.contains(plain(value))) {
            throw new IllegalArgumentException(
                    "The property " + key + " takes " + String.join(" or ", choices) + ", not '" + value + "'");
        }
    }

    private static String plain(String value) {
        return value.strip().toLowerCase(Locale.ROOT);
    }
}
