package io.jetcdc.cli.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.UnknownChangeLogException;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.cli.internal.http.ChangeLogApi.Route;
import io.jetcdc.cli.internal.report.FailureText;
import io.jetcdc.internal.spi.url.OperatorWording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes each request to what answers it, with the token, the limits and the errors that they have in common. */
final class RequestRouter extends Handler.Abstract {
    /** Fewer than the server has threads, so that health is answered whatever the API waits for. */
    private static final int MAX_READS = 16;

    private static final int MAX_CHANGES = 8;
    private static final Pattern NAMED_PATH = Pattern.compile("(/api/changelogs/)([^/]+)(.*)");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";
    private static final Map<String, String> FILES = Map.of(
            "index.html", "text/html; charset=utf-8",
            "page.css", "text/css; charset=utf-8",
            "page.js", "text/javascript; charset=utf-8",
            "api.js", "text/javascript; charset=utf-8",
            "card.js", "text/javascript; charset=utf-8",
            "chart.js", "text/javascript; charset=utf-8",
            "dialogs.js", "text/javascript; charset=utf-8",
            "format.js", "text/javascript; charset=utf-8",
            "icon.svg", "image/svg+xml",
            "openapi.yaml", Reply.YAML);

    private final HazelcastInstance member;
    private final ApiToken token;
    private final StatusMonitor monitor;
    private final List<Route> routes;
    private final ILogger logger;
    private final Semaphore reads = new Semaphore(MAX_READS);
    private final Semaphore changes = new Semaphore(MAX_CHANGES);

    RequestRouter(HazelcastInstance member, ApiToken token, StatusMonitor monitor, ChangeLogApi api, ILogger logger) {
        this.member = member;
        this.token = token;
        this.monitor = monitor;
        this.routes = api.routes();
        this.logger = logger;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        String path = Request.getPathInContext(request).replaceFirst("(?<=.)/$", "");
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        Reply reply = path.equals("/api") || path.startsWith("/api/") ? api(request, method, path) : open(method, path);
        response.setStatus(reply.status());
        HttpFields.Mutable headers = response.getHeaders();
        headers.put(HttpHeader.CONTENT_TYPE, reply.type());
        headers.put(HttpHeader.CACHE_CONTROL, "no-store");
        headers.put("Content-Security-Policy", POLICY);
        headers.put("X-Content-Type-Options", "nosniff");
        reply.headers().forEach(headers::put);
        Content.Sink.write(response, true, reply.body(), callback);
        return true;
    }

    /** Answers what needs no token. */
    private Reply open(String method, String path) throws IOException {
        if (!method.equals("GET")) {
            return notAllowed("GET");
        }
        return switch (path) {
            case "/health" -> HealthReport.of(monitor.latest());
            case "/health/live" ->
                HealthReport.ofMember(member.getLifecycleService().isRunning());
            case "/metrics" -> PrometheusReport.of(monitor.latest());
            default -> file(path.equals("/") ? "index.html" : path.substring(1));
        };
    }

    private Reply api(Request request, String method, String path) throws IOException {
        if (!token.isIn(request.getHeaders().get(HttpHeader.AUTHORIZATION))) {
            return Reply.error(
                            401,
                            "The request lacks this member's token.",
                            "send 'Authorization: Bearer TOKEN'. The member's log says where the token is.")
                    .withHeader("WWW-Authenticate", "Bearer");
        }
        Matcher named = NAMED_PATH.matcher(path);
        String template = named.matches() ? named.group(1) + ChangeLogApi.NAME + named.group(3) : path;
        Map<String, Route> methods = new HashMap<>();
        routes.stream()
                .filter(route -> route.path().equals(template))
                .forEach(route -> methods.put(route.method(), route));
        Route route = methods.get(method);
        if (route == null) {
            return methods.isEmpty() ? notFound() : notAllowed(String.join(", ", new TreeSet<>(methods.keySet())));
        }
        byte[] body = request.getLength() > DefinitionFile.MAX_BYTES
                ? null
                : Content.Source.asInputStream(request).readNBytes(DefinitionFile.MAX_BYTES + 1);
        if (body == null || body.length > DefinitionFile.MAX_BYTES) {
            return Reply.error(413, "A request's body may have at most 1 MiB.", "");
        }
        Semaphore turns = method.equals("GET") ? reads : changes;
        if (!turns.tryAcquire()) {
            return Reply.error(429, "Too many requests are at work.", "try again when one has ended.");
        }
        try {
            // The caller is silent while it waits for a long operation.
            request.addIdleTimeoutListener(timeout -> false);
            String name = named.matches() ? named.group(2) : "";
            return route.operation().answer(new ApiCall(name, query(request, route), text(body)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Reply.error(503, "The member is shutting down.", "");
        } catch (TimeoutException e) {
            return Reply.error(504, "That is not done in time.", "give a longer timeout.");
        } catch (RuntimeException e) {
            return failure(e);
        } finally {
            turns.release();
        }
    }

    private Reply failure(RuntimeException e) {
        if (e instanceof CdcException known) {
            return Reply.error(
                    e instanceof UnknownChangeLogException ? 404 : 409,
                    OperatorWording.of(known.problem()),
                    OperatorWording.of(known.remedy()));
        } else if (e instanceof IllegalArgumentException || e instanceof HttpException) {
            return Reply.error(400, FailureText.describe(e), "");
        } else if (e instanceof HazelcastException || e instanceof HazelcastInstanceNotActiveException) {
            return Reply.error(503, FailureText.describe(e), "try again when the cluster has settled.");
        }
        logger.warning("A request to the API failed", e);
        return Reply.error(500, FailureText.describe(e), "see the member's log.");
    }

    /** A misspelt {@code detach} must not drop a slot. */
    private static Map<String, List<String>> query(Request request, Route route) {
        Map<String, List<String>> query = new HashMap<>();
        Request.extractQueryParameters(request).forEach(field -> query.put(field.getName(), field.getValues()));
        if (!route.parameters().containsAll(query.keySet())) {
            throw new IllegalArgumentException("This operation takes "
                    + (route.parameters().isEmpty()
                            ? "no parameters"
                            : "only the parameters " + new TreeSet<>(route.parameters())));
        }
        return query;
    }

    private static String text(byte[] body) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString().replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The request's body is not UTF-8", e);
        }
    }

    private static Reply file(String name) throws IOException {
        String type = FILES.get(name);
        if (type == null) {
            return notFound();
        }
        try (InputStream in = Objects.requireNonNull(RequestRouter.class.getResourceAsStream(name))) {
            return Reply.text(type, new String(in.readAllBytes(), UTF_8));
        }
    }

    private static Reply notFound() {
        return Reply.error(404, "There is no such path.", "see /openapi.yaml.");
    }

    private static Reply notAllowed(String methods) {
        return Reply.error(405, "This path takes " + methods + ".", "").withHeader("Allow", methods);
    }
}
