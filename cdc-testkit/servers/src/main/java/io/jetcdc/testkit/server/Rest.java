package io.jetcdc.testkit.server;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls the JSON API of a server that a test has started. */
record Rest(String url) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    HttpResponse<String> send(String method, String path, String body) throws IOException, InterruptedException {
        return CLIENT.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Returns the answer as maps and lists, or throws unless it is a success. */
    Object call(String method, String path, @Nullable Object body) {
        return Unchecked.get(() -> {
            HttpResponse<String> response = send(method, path, body == null ? "" : JSON.std.asString(body));
            if (response.statusCode() >= 300) {
                throw new IllegalStateException(
                        method + " " + path + ": " + response.statusCode() + " " + response.body());
            }
            return response.body().isEmpty() ? Map.of() : JSON.std.anyFrom(response.body());
        });
    }

    boolean answers(String path) throws InterruptedException {
        try {
            return send("GET", path, "").statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }
}
