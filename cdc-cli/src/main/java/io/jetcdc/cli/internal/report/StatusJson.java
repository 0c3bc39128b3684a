package io.jetcdc.cli.internal.report;

import io.jetcdc.CdcStatus;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.internal.runtime.store.TableRows;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A status as {@code --json} and the API give it. {@code openapi.yaml} describes each member. */
public final class StatusJson {
    private StatusJson() {}

    public static Map<String, @Nullable Object> of(ChangeLogStatus status) {
        CdcStatus reading = status.reading();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", status.name());
        json.put("state", word(status.state()));
        json.put("phase", phase(status));
        json.put("snapshotRows", reading == null ? null : status.sum(TableRows::read));
        json.put("snapshotRowsEstimated", reading == null ? null : status.sum(TableRows::estimated));
        json.put("records", reading == null ? null : status.sum(TableRows::records));
        json.put("lagMillis", reading == null ? null : reading.lag().toMillis());
        json.put("lagBytes", reading == null ? null : reading.lagBytes());
        json.put(
                "sinceHeardMillis",
                reading == null ? null : reading.sinceHeard().toMillis());
        json.put("position", reading == null ? null : reading.committedPosition());
        json.put("healthy", status.isHealthy());
        json.put("source", status.source());
        json.put("tables", status.selection());
        json.put("captured", status.tables().stream().map(StatusJson::of).toList());
        json.put("destination", status.destination());
        json.put("problem", status.problem());
        json.put("remedy", status.remedy().isEmpty() ? null : status.remedy());
        return json;
    }

    public static @Nullable String phase(ChangeLogStatus status) {
        CdcStatus.Phase phase = status.phase();
        return phase == null ? null : word(phase);
    }

    public static String word(Enum<?> constant) {
        boolean refresh = constant == CdcStatus.Phase.REFRESHING || constant == CdcStatus.TableState.REFRESHING;
        return refresh ? "refresh" : constant.name().toLowerCase(Locale.ROOT);
    }

    private static Map<String, @Nullable Object> of(ChangeLogStatus.Table table) {
        Duration left = table.isBeingRead() ? table.rows().timeLeft() : null;
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("table", table.name());
        json.put("state", word(table.state()));
        json.put("records", table.rows().records());
        json.put("rowsRead", table.rows().read());
        json.put("rowsEstimated", table.rows().estimated());
        json.put("secondsLeft", left == null ? null : left.toSeconds());
        return json;
    }
}
