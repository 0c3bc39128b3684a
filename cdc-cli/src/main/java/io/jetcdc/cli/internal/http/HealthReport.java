package io.jetcdc.cli.internal.http;

import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.cli.internal.report.StatusJson;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** The answers of {@code /health}. They need no token, so they give names and states but no reasons. */
final class HealthReport {
    private HealthReport() {}

    static Reply of(StatusMonitor.Reading reading) {
        if (reading.isStale()) {
            return Reply.json(503, Map.of("status", "unknown"));
        }
        Map<String, String> states = new TreeMap<>();
        reading.statuses()
                .forEach(status -> states.put(
                        status.name(),
                        status.isSilent() && !status.isDown() ? "silent" : StatusJson.word(status.state())));
        boolean healthy = reading.statuses().stream().allMatch(ChangeLogStatus::isHealthy);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("status", healthy ? "up" : "down");
        json.put("changelogs", states);
        return Reply.json(healthy ? 200 : 503, json);
    }

    /** Restarting a member mends no change log, so liveness is the member's alone. */
    static Reply ofMember(boolean running) {
        return Reply.json(running ? 200 : 503, Map.of("status", running ? "up" : "down"));
    }
}
