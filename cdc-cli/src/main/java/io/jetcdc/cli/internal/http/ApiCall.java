package io.jetcdc.cli.internal.http;

import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.internal.spi.options.Require;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a request to the API holds. Each method throws {@link IllegalArgumentException} for a bad value.
 *
 * @param name the change log in its path, or empty
 */
record ApiCall(String name, Map<String, List<String>> query, String body) {
    private static final int DEFAULT_TIMEOUT_SECONDS = 3_600;
    private static final int MAX_TIMEOUT_SECONDS = 86_400;

    /** Reads YAML or JSON, which may lack required keys. */
    ChangeLogDefinition definition() {
        if (body.isBlank()) {
            throw new IllegalArgumentException("The request needs a body: the definition in JSON or YAML");
        }
        // JSON is YAML, but for the tabs that it may be indented with.
        boolean json = body.contains("\t") && body.stripLeading().startsWith("{") && JsonDocuments.isValid(body);
        return DefinitionFile.parseRequest(json ? body.replace('\t', ' ') : body);
    }

    List<String> all(String parameter) {
        return query.getOrDefault(parameter, List.of());
    }

    boolean flag(String parameter) {
        List<String> values = all(parameter);
        if (!List.of("", "true", "false").containsAll(values)) {
            throw new IllegalArgumentException("The parameter " + parameter + " takes true or false");
        }
        return !values.isEmpty() && !values.contains("false");
    }

    long number(String parameter, long byDefault) {
        List<String> values = all(parameter);
        if (values.size() > 1 || !values.stream().allMatch(value -> value.matches("\\d{1,18}"))) {
            throw new IllegalArgumentException("The parameter " + parameter + " takes one whole number");
        }
        return values.isEmpty() ? byDefault : Long.parseLong(values.get(0));
    }

    Duration timeout() {
        return Duration.ofSeconds(Require.range(
                "The parameter timeout", number("timeout", DEFAULT_TIMEOUT_SECONDS), 1, MAX_TIMEOUT_SECONDS));
    }
}
