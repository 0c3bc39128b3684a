package io.jetcdc.cli.internal.http;

import io.jetcdc.internal.model.json.JsonValues;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer to a request. */
record Reply(int status, String type, String body, Map<String, String> headers) {
    static final String YAML = "application/yaml; charset=utf-8";

    static Reply text(String type, String body) {
        return new Reply(200, type, body, Map.of());
    }

    static Reply json(int status, Object value) {
        return new Reply(status, "application/json", JsonValues.toJson(value) + "\n", Map.of());
    }

    static Reply error(int status, String problem, String remedy) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("problem", problem);
        json.put("remedy", remedy.isEmpty() ? null : remedy);
        return json(status, json);
    }

    Reply withHeader(String name, String value) {
        return new Reply(status, type, body, Map.of(name, value));
    }
}
