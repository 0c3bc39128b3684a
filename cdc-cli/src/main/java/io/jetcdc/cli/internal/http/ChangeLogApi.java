package io.jetcdc.cli.internal.http;

import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.ChangeLogManager.Applied;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.changelog.internal.CheckResult;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.cli.internal.report.StatusJson;
import io.jetcdc.cli.internal.report.TableRefresh;
import io.jetcdc.internal.spi.url.TypedNames;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The operations under {@code /api}, which {@code openapi.yaml} describes. */
final class ChangeLogApi {
    static final String NAME = "{name}";
    private static final String ALL = "/api/changelogs";
    private static final String ONE = ALL + "/" + NAME;
    private static final int SHOWN_KEYS = 100;

    private final ChangeLogManager manager;
    private final StatusMonitor monitor;

    interface Operation {
        Reply answer(ApiCall call) throws InterruptedException, TimeoutException;
    }

    /** An operation, with the parameters that its query may have. */
    record Route(String method, String path, Set<String> parameters, Operation operation) {
        Route(String method, String path, Operation operation, String... parameters) {
            this(method, path, Set.of(parameters), operation);
        }
    }

    ChangeLogApi(ChangeLogManager manager, StatusMonitor monitor) {
        this.manager = manager;
        this.monitor = monitor;
    }

    List<Route> routes() {
        return List.of(
                new Route(
                        "GET",
                        ALL,
                        call -> Reply.json(
                                200, manager.statuses().stream().map(this::json).toList())),
                new Route("POST", ALL, this::add),
                new Route("POST", "/api/checks", this::check),
                new Route("GET", ONE, call -> status(call.name())),
                new Route("PUT", ONE, this::replace),
                new Route("PATCH", ONE, this::update),
                new Route("DELETE", ONE, call -> warnings(manager.remove(call.name(), call.flag("detach"))), "detach"),
                new Route("GET", ONE + "/definition", call -> Reply.text(Reply.YAML, manager.export(call.name()))),
                new Route("GET", ONE + "/history", this::history, "after"),
                new Route("POST", ONE + "/pause", this::pause),
                new Route("POST", ONE + "/resume", this::resume),
                new Route("POST", ONE + "/refresh", this::refresh, "table", "timeout"),
                new Route("POST", ONE + "/verify", this::verify, "repair", "timeout"),
                new Route("POST", ONE + "/remove-forgotten", call -> warnings(manager.removeForgotten(named(call)))));
    }

    private Reply add(ApiCall call) throws InterruptedException {
        ChangeLogDefinition definition = call.definition();
        Applied applied = manager.add(definition);
        return applied(applied.changed() ? 201 : 200, definition.name(), applied)
                .withHeader("Location", ALL + "/" + definition.name());
    }

    private Reply replace(ApiCall call) throws InterruptedException {
        return applied(200, call.name(), manager.update(call.name(), named(call)::orPasswordOf));
    }

    private Reply update(ApiCall call) throws InterruptedException {
        ChangeLogDefinition changes = named(call);
        return applied(200, call.name(), manager.update(call.name(), old -> old.with(changes)));
    }

    private Reply check(ApiCall call) throws InterruptedException {
        CheckResult result = manager.check(call.definition());
        List<Map<String, Object>> findings = result.findings().stream()
                .map(item -> Map.<String, Object>of(
                        "fatal", item.fatal(), "problem", item.problem(), "remedy", item.remedy()))
                .toList();
        return Reply.json(200, Map.of("ready", result.isReady(), "findings", findings, "tables", result.tables()));
    }

    private Reply history(ApiCall call) {
        manager.definition(call.name());
        return Reply.json(
                200,
                monitor.history(call.name(), call.number("after", 0)).stream()
                        .map(StatusMonitor.Sample::json)
                        .toList());
    }

    private Reply pause(ApiCall call) throws InterruptedException {
        manager.pause(call.name());
        return status(call.name());
    }

    private Reply resume(ApiCall call) throws InterruptedException {
        manager.resume(call.name());
        return status(call.name());
    }

    private Reply refresh(ApiCall call) throws InterruptedException {
        if (call.all("table").isEmpty()) {
            throw new IllegalArgumentException("Name the tables to read again: ?table=NAME, or ?table=.* for all");
        }
        List<String> names = TypedNames.split("The parameter table", call.all("table"));
        try {
            TableRefresh.run(manager.control(call.name()), names, call.timeout());
            return Reply.json(200, Map.of("done", true));
        } catch (TimeoutException goesOn) {
            return Reply.json(202, Map.of("done", false));
        }
    }

    private Reply verify(ApiCall call) throws InterruptedException, TimeoutException {
        Duration timeout = call.timeout();
        Verification result = manager.verify(call.name(), call.flag("repair"), timeout);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("equal", result.isEqual());
        json.put("complete", result.complete());
        json.put("missing", keys(result.missing()));
        json.put("stale", keys(result.stale()));
        json.put("extra", keys(result.extra()));
        return Reply.json(200, json);
    }

    private Reply applied(int code, String name, Applied applied) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("changed", applied.changed());
        json.put("tables", applied.tables());
        json.put("warnings", applied.warnings());
        json.put("status", json(manager.status(name)));
        return Reply.json(code, json);
    }

    private Reply status(String name) {
        return Reply.json(200, json(manager.status(name)));
    }

    private Map<String, @Nullable Object> json(ChangeLogStatus status) {
        Map<String, @Nullable Object> json = StatusJson.of(status);
        json.put("recordsPerSecond", monitor.recordsPerSecond(status.name()));
        return json;
    }

    /** The body may leave out the name that the path has. */
    private static ChangeLogDefinition named(ApiCall call) {
        ChangeLogDefinition definition = call.definition();
        if (definition.has(Setting.NAME) && !definition.name().equals(call.name())) {
            throw new IllegalArgumentException(
                    "The body is of the change log '" + definition.name() + "', and the path of '" + call.name() + "'");
        }
        return definition.with(Setting.NAME, call.name());
    }

    private static Reply warnings(List<String> warnings) {
        return Reply.json(200, Map.of("warnings", warnings));
    }

    private static Map<String, Object> keys(List<Object> keys) {
        return Map.of(
                "count",
                keys.size(),
                "keys",
                keys.stream().map(String::valueOf).sorted().limit(SHOWN_KEYS).toList());
    }
}
