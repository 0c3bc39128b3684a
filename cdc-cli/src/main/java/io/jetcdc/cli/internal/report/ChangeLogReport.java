package io.jetcdc.cli.internal.report;

import static io.jetcdc.cli.internal.report.StatusJson.word;

import io.jetcdc.CdcStatus;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.internal.runtime.store.TableRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints change logs for people. */
public final class ChangeLogReport {
    private static final List<String> HEADINGS =
            List.of("NAME", "STATE", "PHASE", "PROGRESS", "LAG", "HEARD", "DESTINATION");

    private ChangeLogReport() {}

    public static String summary(ChangeLogStatus status) {
        return status.name() + " is " + word(status.state()) + ": " + status.source() + " -> " + status.destination()
                + (status.problem() == null ? "" : "\n" + status.explanation());
    }

    public static String table(List<ChangeLogStatus> all) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        all.forEach(status -> rows.add(cells(status)));
        return aligned(rows);
    }

    public static String details(ChangeLogStatus status) {
        List<String> cells = cells(status);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < cells.size(); i++) {
            lines.add(line(HEADINGS.get(i), cells.get(i)));
        }
        lines.add(line("SOURCE", status.source()));
        CdcStatus reading = status.reading();
        String position = reading == null ? null : reading.committedPosition();
        if (position != null) {
            lines.add(line("POSITION", position));
        }
        lines.add(line("TABLES", String.join(", ", status.selection())));
        if (status.problem() != null) {
            lines.add(line("PROBLEM", status.problem()));
        }
        if (!status.remedy().isEmpty()) {
            lines.add(line("REMEDY", status.remedy()));
        }
        if (!status.tables().isEmpty()) {
            List<List<String>> rows = new ArrayList<>(List.of(List.of("TABLE", "STATE", "PROGRESS")));
            status.tables()
                    .forEach(table -> rows.add(List.of(printable(table.name()), word(table.state()), progress(table))));
            lines.add("\n" + aligned(rows));
        }
        return String.join("\n", lines);
    }

    /** Keeps a name from the database from moving the terminal's cursor. */
    public static String printable(String name) {
        return name.replaceAll("\\p{Cc}", "?");
    }

    private static String aligned(List<List<String>> rows) {
        StringBuilder format = new StringBuilder();
        for (int i = 0; i < rows.get(0).size(); i++) {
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

    private static List<String> cells(ChangeLogStatus status) {
        CdcStatus reading = status.reading();
        String state = word(status.state());
        if (reading == null) {
            return List.of(status.name(), state, "-", "-", "-", "-", status.destination());
        }
        return List.of(
                status.name(),
                status.phase() != null && status.problem() != null ? state + " (waiting)" : state,
                Objects.requireNonNullElse(StatusJson.phase(status), "-"),
                reading.phase() == CdcStatus.Phase.SNAPSHOT
                        ? rows(status.sum(TableRows::read), status.sum(TableRows::estimated))
                        : status.sum(TableRows::records) + " records",
                reading.lag().toMillis() + " ms, " + reading.lagBytes() + " bytes",
                reading.sinceHeard().toSeconds() + " s ago",
                status.destination());
    }

    private static String progress(ChangeLogStatus.Table table) {
        if (!table.isBeingRead()) {
            return table.rows().records() + " records";
        }
        Duration left = table.rows().timeLeft();
        return rows(table.rows().read(), table.rows().estimated())
                + (left == null ? "" : ", " + left.toSeconds() + " s left");
    }

    private static String rows(long read, long estimated) {
        return read + " of about " + Math.max(read, estimated) + " rows";
    }

    private static String line(String heading, String value) {
        return "%-13s%s".formatted(heading.charAt(0) + heading.substring(1).toLowerCase(Locale.ROOT) + ":", value);
    }
}
