package io.jetcdc.cli.internal;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.kafka.ChangeLogInfo;
import io.jetcdc.kafka.ChangeLogInfo.Phase;
import io.jetcdc.kafka.ChangeLogInfo.Progress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints change logs for people and for programs. */
final class ChangeLogReport {
    private static final List<String> HEADINGS = List.of("NAME", "STATE", "PHASE", "PROGRESS", "LAG", "DESTINATION");

    private ChangeLogReport() {}

    static String summary(ChangeLogInfo info) {
        return info.name() + " is " + word(info.state()) + ": " + info.source() + " -> " + info.destination()
                + (info.problem() == null ? "" : "\n" + info.problem());
    }

    static String table(List<ChangeLogInfo> all) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        all.forEach(info -> rows.add(cells(info)));
        StringBuilder format = new StringBuilder();
        for (int i = 0; i < HEADINGS.size(); i++) {
            int column = i;
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElseThrow();
            format.append("%-").append(width + 2).append('s');
        }
        return rows.stream()
                .map(row -> format.toString().formatted(row.toArray()).stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    static String details(ChangeLogInfo info) {
        List<String> cells = cells(info);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < cells.size(); i++) {
            lines.add(line(HEADINGS.get(i), cells.get(i)));
        }
        lines.add(line("SOURCE", info.source()));
        lines.add(line("TABLES", String.join(", ", info.tables())));
        if (info.problem() != null) {
            lines.add(line("PROBLEM", info.problem()));
        }
        return String.join("\n", lines);
    }

    static String json(List<ChangeLogInfo> all) {
        return all.stream().map(ChangeLogReport::json).collect(Collectors.joining(",", "[", "]"));
    }

    static String json(ChangeLogInfo info) {
        Progress progress = info.progress();
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        members.put("name", info.name());
        members.put("state", word(info.state()));
        members.put("phase", progress == null ? null : word(progress.phase()));
        members.put("snapshotRows", progress == null ? null : progress.snapshotRows());
        members.put("snapshotRowsEstimated", progress == null ? null : progress.snapshotRowsEstimated());
        members.put("records", progress == null ? null : progress.records());
        members.put("lagMillis", progress == null ? null : progress.lagMillis());
        members.put("lagBytes", progress == null ? null : progress.lagBytes());
        members.put("source", info.source());
        members.put("tables", info.tables());
        members.put("destination", info.destination());
        members.put("problem", info.problem());
        return JsonValues.toJson(members);
    }

    private static List<String> cells(ChangeLogInfo info) {
        Progress progress = info.progress();
        String state = word(info.state());
        if (progress == null) {
            return List.of(info.name(), state, "-", "-", "-", info.destination());
        }
        boolean snapshot = progress.phase() == Phase.SNAPSHOT;
        long estimate = Math.max(progress.snapshotRows(), progress.snapshotRowsEstimated());
        return List.of(
                info.name(),
                info.problem() == null ? state : state + " (waiting)",
                word(progress.phase()),
                snapshot
                        ? progress.snapshotRows() + " of about " + estimate + " rows"
                        : progress.records() + " records",
                snapshot ? "-" : progress.lagMillis() + " ms, " + progress.lagBytes() + " bytes",
                info.destination());
    }

    private static String line(String heading, String value) {
        return "%-13s%s".formatted(heading.charAt(0) + heading.substring(1).toLowerCase(Locale.ROOT) + ":", value);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
