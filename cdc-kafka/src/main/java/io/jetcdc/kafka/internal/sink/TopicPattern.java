package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.kafka.internal.format.LegalNames;
import java.io.Serializable;
import java.util.regex.Pattern;

/** The name of a topic, in which {@code {database}}, {@code {schema}} and {@code {table}} stand for a table's. */
public record TopicPattern(String text) implements Serializable {
    private static final int MAX_LENGTH = 249;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(database|schema|table)}");
    private static final Pattern ILLEGAL = Pattern.compile("[^A-Za-z0-9_-]");

    public TopicPattern {
        if (!PLACEHOLDER.matcher(text).replaceAll("x").matches("(?!\\.\\.?$)[A-Za-z0-9._-]{1," + MAX_LENGTH + "}")) {
            throw new IllegalArgumentException("'" + text + "' is no valid topic: use up to " + MAX_LENGTH
                    + " letters, digits, '.', '_' and '-', and the placeholders {database}, {schema} and {table}");
        }
    }

    /** Tells whether two tables can get the same topic, so that a key must also name its table. */
    public boolean isShared() {
        return !text.contains("{table}") || !text.contains("{schema}");
    }

    /** Tells whether some table can get a topic. */
    boolean matches(String topic) {
        String shortened =
                topic.length() == MAX_LENGTH ? "|" + Pattern.quote(text.replaceFirst("\\{.*", "")) + ".*" : "";
        return topic.matches(PLACEHOLDER.matcher(text.replace(".", "\\.")).replaceAll("[\\\\w-]*") + shortened);
    }

    public String topicOf(TableId table) {
        String topic = PLACEHOLDER.matcher(text).replaceAll(match -> {
            String name = switch (match.group(1)) {
                case "database" -> table.database();
                case "schema" -> table.schema();
                default -> table.table();
            };
            return LegalNames.legal(name, ILLEGAL);
        });
        return topic.length() <= MAX_LENGTH ? topic : topic.substring(0, MAX_LENGTH - 9) + LegalNames.suffix(topic);
    }
}
