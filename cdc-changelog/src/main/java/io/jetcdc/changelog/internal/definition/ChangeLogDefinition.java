package io.jetcdc.changelog.internal.definition;

import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.spi.SecretReferences;
import io.jetcdc.internal.spi.Secrets;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.TypedNames;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a change log. Immutable; a bad value is an {@link IllegalArgumentException} as soon as it is set. */
public final class ChangeLogDefinition {
    private static final int VERSION = 1;
    public static final ChangeLogDefinition EMPTY = new ChangeLogDefinition(Map.of(Setting.VERSION, VERSION));

    private static final int DEFAULT_INTERVAL_MILLIS = 1_000;
    private static final int MIN_INTERVAL_MILLIS = 10;
    private static final int MAX_INTERVAL_MILLIS = 300_000;

    private final Map<Setting, Object> values;

    /** Replaces a secret; {@code key} is that of a URL's parameter or of a property, else empty. */
    public interface SecretChange {
        String apply(Setting setting, String key, String secret);
    }

    private ChangeLogDefinition(Map<Setting, Object> values) {
        this.values = Collections.unmodifiableMap(new EnumMap<>(values));
    }

    /** Sets a value from its text. */
    public ChangeLogDefinition with(Setting setting, String text) {
        return put(setting, parse(setting, text));
    }

    public ChangeLogDefinition with(Setting setting, List<String> texts) {
        if (texts.isEmpty()) {
            throw new IllegalArgumentException("The list " + setting.key + " is empty");
        }
        return put(setting, texts.stream().map(String::strip).toList());
    }

    /** Sets a value by its key in the file. */
    public ChangeLogDefinition with(String key, String text) {
        for (Setting setting : Setting.values()) {
            if (setting.kind == Setting.Kind.PAIRS && key.startsWith(setting.key + ".")) {
                return withPair(setting, key.substring(setting.key.length() + 1), text);
            }
        }
        Setting setting = Setting.find(key);
        if (setting == null) {
            throw Setting.unknown(key);
        }
        return with(setting, text);
    }

    ChangeLogDefinition withPair(Setting setting, String key, String value) {
        Map<String, String> pairs = new TreeMap<>(pairs(setting));
        pairs.put(key, Objects.requireNonNull(value, "value"));
        return put(setting, pairs);
    }

    /** Returns this definition if nothing is missing from it and nothing contradicts. The password may come later. */
    public ChangeLogDefinition complete() {
        for (Setting required : List.of(Setting.NAME, Setting.URL, Setting.TABLES)) {
            require(required);
        }
        if (hasSection("kafka") == hasSection("map")) {
            throw new IllegalArgumentException("A change log has one destination: either kafka or map");
        }
        require(hasSection("kafka") ? Setting.SERVERS : Setting.MAP);
        if (has(Setting.VIEWS)) {
            ViewKeys.checkWhole(this);
        }
        if (has(Setting.SERVERS)) {
            try {
                KafkaKeys.options(this).settings(name());
            } catch (IllegalStateException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
        return this;
    }

    /** Returns a copy that is fit to be shown, but not to be run. */
    public ChangeLogDefinition masked() {
        return withSecrets((setting, key, secret) -> SecretReferences.isNamed(secret) ? secret : Secrets.MASK);
    }

    /** Returns a copy with every secret replaced. */
    public ChangeLogDefinition withSecrets(SecretChange change) {
        Map<Setting, Object> changed = new EnumMap<>(values);
        changed.computeIfPresent(Setting.PASSWORD, (setting, secret) -> change.apply(setting, "", text(setting)));
        changed.computeIfPresent(
                Setting.URL,
                (setting, url) -> SourceUrl.mapParameters(
                        text(setting),
                        (key, value) -> SecretReferences.holdsSecret(key) ? change.apply(setting, key, value) : value));
        changed.computeIfPresent(Setting.PROPERTIES, (setting, old) -> {
            Map<String, String> pairs = new TreeMap<>(pairs(setting));
            pairs.replaceAll(
                    (key, value) -> SecretReferences.holdsSecret(key) ? change.apply(setting, key, value) : value);
            return pairs;
        });
        return new ChangeLogDefinition(changed);
    }

    /** Tells whether a password is here as it was given. */
    public boolean exposesSecret() {
        ChangeLogDefinition marked = withSecrets((setting, key, secret) ->
                SecretReferences.isSealed(secret) || SecretReferences.isNamed(secret) ? secret : secret + "-");
        return !marked.values.equals(values);
    }

    /** Returns a copy with the settings that {@code changes} has, and of a list of pairs those pairs. */
    public ChangeLogDefinition with(ChangeLogDefinition changes) {
        Map<Setting, Object> changed = new EnumMap<>(values);
        changes.values.forEach((setting, value) -> {
            Map<String, String> pairs = new TreeMap<>();
            if (setting.kind == Setting.Kind.PAIRS) {
                pairs.putAll(pairs(setting));
                pairs.putAll(changes.pairs(setting));
            }
            changed.put(setting, setting.kind == Setting.Kind.PAIRS ? pairs : value);
        });
        return new ChangeLogDefinition(changed);
    }

    /** Returns a copy that has the password of an earlier definition, unless it has its own. */
    public ChangeLogDefinition orPasswordOf(ChangeLogDefinition earlier) {
        return has(Setting.PASSWORD) || !earlier.has(Setting.PASSWORD)
                ? this
                : with(Setting.PASSWORD, earlier.text(Setting.PASSWORD));
    }

    /** Returns the settings that another definition has otherwise. The order of tables or columns does not count. */
    public List<Setting> differences(ChangeLogDefinition other) {
        return Stream.of(Setting.values())
                .filter(setting -> setting == Setting.TABLES || setting == Setting.COLUMNS
                        ? !patterns(setting).stream()
                                .sorted()
                                .toList()
                                .equals(other.patterns(setting).stream()
                                        .sorted()
                                        .toList())
                        : !Objects.equals(values.get(setting), other.values.get(setting)))
                .toList();
    }

    public String name() {
        return text(Setting.NAME);
    }

    public SourceUrl url() {
        return SourceUrl.parse(text(Setting.URL));
    }

    public int checkpointMillis() {
        return (Integer) values.getOrDefault(Setting.CHECKPOINT_INTERVAL, DEFAULT_INTERVAL_MILLIS);
    }

    public boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    public String text(Setting setting) {
        return (String) require(setting);
    }

    public boolean flag(Setting setting, boolean byDefault) {
        return (Boolean) values.getOrDefault(setting, byDefault);
    }

    /** Returns a list's names and patterns one by one, also where one text holds several with commas between. */
    public List<String> patterns(Setting setting) {
        return TypedNames.split(setting.key, list(setting));
    }

    Map<Setting, Object> values() {
        return values;
    }

    ChangeLogDefinition put(Setting setting, Object value) {
        Map<Setting, Object> changed = new EnumMap<>(values);
        changed.put(setting, value);
        ChangeLogDefinition next = new ChangeLogDefinition(changed);
        next.check(setting);
        return next;
    }

    private void check(Setting setting) {
        if (SecretReferences.namesSecret(
                String.valueOf(withSecrets((same, key, secret) -> "").values.get(setting)))) {
            throw new IllegalArgumentException("In " + setting.key + " a secret is named where no password belongs");
        }
        switch (setting) {
            case VERSION -> {
                if (number(setting) != VERSION) {
                    throw new IllegalArgumentException("This release reads version " + VERSION
                            + " of a change log's definition, not version " + number(setting));
                }
            }
            case CHECKPOINT_INTERVAL ->
                Require.range(setting.key, number(setting), MIN_INTERVAL_MILLIS, MAX_INTERVAL_MILLIS);
            case VIEWS -> ViewKeys.check(this);
            case NAME -> Require.name(name());
            case URL -> url();
            case TABLES, COLUMNS -> patterns(setting);
            case MAP_CLUSTER -> ClusterAddress.clientConfig(text(setting));
            case MAP -> {
                if (text(setting).isEmpty() || text(setting).startsWith("__")) {
                    throw new IllegalArgumentException("A map's name must not be empty or start with '__'");
                }
            }
            default -> {
                if (setting.section().equals("kafka")) {
                    requireKafkaJar();
                    KafkaKeys.check(this, setting);
                }
            }
        }
    }

    private static void requireKafkaJar() {
        if (ChangeLogDefinition.class.getResource("/io/jetcdc/kafka/KafkaCdcSinks.class") == null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "A change log to Kafka needs the jar jet-cdc-kafka.",
                    "copy it from opt to lib here and on every member, or add that artifact to your build.");
        }
    }

    private static Object parse(Setting setting, String text) {
        String plain = text.strip();
        Object value = switch (setting.kind) {
            case TEXT ->
                setting == Setting.PASSWORD ? text : setting == Setting.FORMAT ? plain.toLowerCase(Locale.ROOT) : plain;
            case LIST -> List.of(plain);
            case NUMBER -> plain.matches("[-+]?\\d{1,9}") ? Integer.valueOf(plain) : null;
            case FLAG -> parseFlag(plain);
            case PAIRS, TREE -> null;
        };
        if (value == null) {
            String found = setting.kind == Setting.Kind.PAIRS ? "text" : "'" + plain + "'";
            throw wrongType(setting, found);
        }
        return value;
    }

    static IllegalArgumentException wrongType(Setting setting, String found) {
        return new IllegalArgumentException(setting.key + " takes " + setting.kind.description + ", not " + found);
    }

    private static @Nullable Boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> null;
        };
    }

    private boolean hasSection(String section) {
        return values.keySet().stream().anyMatch(setting -> setting.section().equals(section));
    }

    private Object require(Setting setting) {
        Object value = values.get(setting);
        if (value == null) {
            throw new IllegalArgumentException("The change log needs " + setting.key);
        }
        return value;
    }

    int number(Setting setting) {
        return (Integer) require(setting);
    }

    @SuppressWarnings("unchecked")
    List<String> list(Setting setting) {
        return (List<String>) values.getOrDefault(setting, List.of());
    }

    @SuppressWarnings("unchecked")
    Map<String, String> pairs(Setting setting) {
        return (Map<String, String>) values.getOrDefault(setting, Map.of());
    }
}
