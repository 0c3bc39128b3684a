package io.jetcdc.kafka.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.kafka.internal.format.Cell;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLHandshakeException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * A client of the schema registry's REST API, set up by the properties that Confluent's serializers take. A registry that
 * does not answer gives a {@link NetworkException}, which counts as passing like the broker's own.
 */
public final class Registry {
    public static final String URL = "schema.registry.url";

    private static final String USER_INFO = "basic.auth.user.info";
    private static final String TOKEN = "bearer.auth.token";
    private static final String PREFIX = "schema.registry.";
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_QUOTED = 500;

    /** A client has threads and cannot be closed, so all that need no stores of their own share one. */
    private static final class Plain {
        static final HttpClient CLIENT = client().build();
    }

    private final List<String> urls;
    private final @Nullable String authorization;
    private final HttpClient http;
    private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();

    public Registry(Map<String, ?> properties) {
        urls = checkUrl(Objects.requireNonNull(properties.get(URL), URL).toString());
        Object userInfo = properties.get(USER_INFO);
        Object token = properties.get(TOKEN);
        authorization = userInfo != null
                ? "Basic "
                        + Base64.getEncoder().encodeToString(userInfo.toString().getBytes(UTF_8))
                : token != null ? "Bearer " + token.toString().strip() : null;
        if (authorization != null && !authorization.matches("[ -~]+")) {
            throw new IllegalArgumentException("The property " + TOKEN + " holds characters that no token has");
        }

        Map<String, Object> tls = new HashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(PREFIX + "ssl.")) {
                tls.put(key.substring(PREFIX.length()), value);
            }
        });
        if (tls.isEmpty()) {
            http = Plain.CLIENT;
        } else {
            DefaultSslEngineFactory factory = new DefaultSslEngineFactory();
            factory.configure(new AbstractConfig(new ConfigDef().withClientSslSupport(), tls, false).values());
            http = client().sslContext(factory.sslContext()).build();
        }
    }

    /** Returns null if the properties name no registry. */
    public static @Nullable Registry of(Map<String, ?> properties) {
        return properties.get(URL) == null ? null : new Registry(properties);
    }

    private static HttpClient.Builder client() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
    }

    /** Returns the URLs of a list with commas, or throws {@link IllegalArgumentException} without repeating any. */
    public static List<String> checkUrl(String list) {
        List<String> urls = new ArrayList<>();
        for (String url : list.split(",", -1)) {
            if (url.contains("@")) {
                throw new IllegalArgumentException(
                        "The schema registry's URL must not hold a login: set the property " + USER_INFO + " instead");
            }
            if (!isHttp(url.strip())) {
                throw new IllegalArgumentException("The schema registry's URL has the form http[s]://host:port");
            }
            urls.add(url.strip().replaceFirst("/+$", ""));
        }
        return urls;
    }

    /** Fails unless a registry answers there and accepts the login. */
    public void check() {
        // The prefix keeps the answer short.
        HttpResponse<String> response = call("/subjects?subjectPrefix=jet-cdc-check", null);
        if (response.statusCode() == 401) {
            throw refusal("accept the login", response);
        }
        // A user may lack the right to list.
        if (response.statusCode() != 403
                && !(response.statusCode() == 200 && response.body().strip().startsWith("["))) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    String.join(", ", urls) + " does not answer like a schema registry: " + reason(response) + ".",
                    "correct " + URL + ". That of Apicurio ends in /apis/ccompat/v6 or v7.");
        }
    }

    /** Registers a schema and returns its id. Unless {@code exactly} that one is needed, the subject's latest will do. */
    public int idOf(String subject, Schema schema, TableId table, boolean exactly) {
        HttpResponse<String> latest = exactly ? null : call(versionsOf(subject) + "/latest", null);
        return latest != null && latest.statusCode() == 200
                ? Integer.parseInt(member(latest, "id"))
                : register(subject, schema, table);
    }

    private static String versionsOf(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions";
    }

    /** Returns the id of the schema, which becomes the subject's next version unless it is one already. */
    private int register(String subject, Schema schema, TableId table) {
        String versions = versionsOf(subject);
        HttpResponse<String> response = call(versions, JsonValues.toJson(Map.of("schema", schema.toString())));
        if (response.statusCode() == 409) {
            HttpResponse<String> latest = call(versions + "/latest", null);
            String why = latest.statusCode() == 200 ? ": " + SchemaDifference.describe(schemaIn(latest), schema) : "";
            throw new CdcException("The schema registry rejects the new columns of " + table + why
                    + ". Nothing is lost: set the compatibility of the subject " + subject
                    + " to NONE, once its consumers can take the change, and resume the job. The registry says: "
                    + reason(response));
        }
        if (response.statusCode() != 200) {
            throw refusal("register the schema of " + table + " as " + subject, response);
        }
        return Integer.parseInt(member(response, "id"));
    }

    public Schema schema(int id) {
        return schemas.computeIfAbsent(id, this::fetch);
    }

    private Schema fetch(int id) {
        HttpResponse<String> response = call("/schemas/ids/" + id, null);
        if (response.statusCode() != 200) {
            throw refusal("give the schema " + id, response);
        }
        return schemaIn(response);
    }

    private HttpResponse<String> call(String path, @Nullable String body) {
        String failure = "";
        for (String url : urls) {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                    .timeout(TIMEOUT)
                    .header("Accept", MEDIA_TYPE + ", application/json");
            if (authorization != null) {
                request.header("Authorization", authorization);
            }
            if (body != null) {
                request.header("Content-Type", MEDIA_TYPE).POST(HttpRequest.BodyPublishers.ofString(body));
            }
            try {
                HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
                int status = response.statusCode();
                if (status < 500 && status != 408 && status != 429) {
                    return response;
                }
                failure = reason(response);
            } catch (SSLHandshakeException e) {
                throw new CdcException(
                        "TLS with the schema registry at " + url + " failed: " + e.getMessage()
                                + ". Check the properties " + PREFIX + "ssl.*",
                        e);
            } catch (IOException e) {
                failure = e.toString();
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
        throw new NetworkException(
                "The schema registry at " + String.join(", ", urls) + " does not answer: " + failure);
    }

    private CdcException refusal(String request, HttpResponse<String> response) {
        boolean login = response.statusCode() == 401 || response.statusCode() == 403;
        return new CdcException("The schema registry at " + String.join(", ", urls) + " does not " + request + ": "
                + reason(response) + ". Check " + (login ? USER_INFO + " or " + TOKEN : URL));
    }

    private static Schema schemaIn(HttpResponse<String> response) {
        try {
            return new Schema.Parser().parse(member(response, "schema"));
        } catch (AvroRuntimeException e) {
            throw new CdcException(response.uri() + " holds no Avro schema: " + e.getMessage(), e);
        }
    }

    private static String member(HttpResponse<String> response, String name) {
        String value = find(response, name);
        if (value == null) {
            throw new CdcException(response.uri() + " does not answer like a schema registry. Check " + URL);
        }
        return value;
    }

    private static String reason(HttpResponse<String> response) {
        String message = find(response, "message");
        return "HTTP " + response.statusCode()
                + (message == null ? "" : " " + message.substring(0, Math.min(message.length(), MAX_QUOTED)));
    }

    private static @Nullable String find(HttpResponse<String> response, String name) {
        try {
            Cell cell = Cell.object(response.body()).get(name);
            return cell == null ? null : cell.text();
        } catch (ParsingException notJson) {
            return null;
        }
    }

    private static boolean isHttp(String url) {
        try {
            URI uri = new URI(url);
            return url.matches("(?i)https?://[^?#]+") && uri.getHost() != null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}
