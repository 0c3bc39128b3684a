package io.jetcdc.cli.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcStatus;
import io.jetcdc.changelog.internal.ChangeLogStatus;
import io.jetcdc.cli.internal.report.StatusJson;
import io.jetcdc.kafka.ChangeLogInfo.State;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The answer of {@code /metrics}. */
final class PrometheusReport {
    private static final String PREFIX = "jet_cdc_";

    private enum Gauge {
        STATUS_AGE_SECONDS("The time since the cluster gave these figures."),
        STATE("1 for the state that the change log is in."),
        PHASE("1 for the phase that a running change log is in."),
        HEALTHY("0 if the change log has failed or stopped, or has not heard its database for 15 s."),
        LAG_SECONDS("How long ago the oldest unread change may have been committed."),
        LAG_BYTES("How much of the database's log was unread when it could last be asked."),
        SILENCE_SECONDS("The time since the database last sent anything."),
        TABLE_WAITING("1 while the table cannot be captured."),
        TABLE_READING("1 while the table is in a snapshot or a refresh, or waits for one."),
        TABLE_ROWS_READ("The rows of the table's latest snapshot or refresh."),
        TABLE_ROWS_ESTIMATED("How many rows that reading may have."),
        TABLE_TIME_LEFT_SECONDS("The time until that reading ends, where it can be told.");

        final String help;

        Gauge(String help) {
            this.help = help;
        }
    }

    private final Map<Gauge, GaugeSnapshot.Builder> gauges = new EnumMap<>(Gauge.class);
    private final CounterSnapshot.Builder records = CounterSnapshot.builder()
            .name(PREFIX + "records")
            .help("The rows and changes read since the change log's job last started.");

    private PrometheusReport() {}

    static Reply of(StatusMonitor.Reading reading) throws IOException {
        PrometheusReport report = new PrometheusReport();
        report.set(Gauge.STATUS_AGE_SECONDS, Labels.EMPTY, reading.age());
        reading.statuses().forEach(report::add);
        MetricSnapshots.Builder all = MetricSnapshots.builder().metricSnapshot(report.records.build());
        report.gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, all.build());
        return Reply.text(PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
    }

    private void add(ChangeLogStatus status) {
        Labels labels = Labels.of("changelog", status.name());
        for (State state : State.values()) {
            set(Gauge.STATE, labels.add("state", StatusJson.word(state)), status.state() == state);
        }
        for (CdcStatus.Phase phase : CdcStatus.Phase.values()) {
            if (phase != CdcStatus.Phase.STARTING) {
                set(Gauge.PHASE, labels.add("phase", StatusJson.word(phase)), status.phase() == phase);
            }
        }
        set(Gauge.HEALTHY, labels, status.isHealthy());
        CdcStatus reading = status.reading();
        if (reading != null) {
            set(Gauge.LAG_SECONDS, labels, reading.lag());
            set(Gauge.LAG_BYTES, labels, reading.lagBytes());
            set(Gauge.SILENCE_SECONDS, labels, reading.sinceHeard());
        }
        status.tables().forEach(table -> add(table, labels.add("table", table.name())));
    }

    private void add(ChangeLogStatus.Table table, Labels labels) {
        records.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) table.rows().records())
                .build());
        set(Gauge.TABLE_WAITING, labels, table.state() == CdcStatus.TableState.WAITING);
        set(Gauge.TABLE_READING, labels, table.isBeingRead());
        set(Gauge.TABLE_ROWS_READ, labels, table.rows().read());
        set(Gauge.TABLE_ROWS_ESTIMATED, labels, table.rows().estimated());
        Duration left = table.rows().timeLeft();
        if (table.isBeingRead() && left != null) {
            set(Gauge.TABLE_TIME_LEFT_SECONDS, labels, left);
        }
    }

    private void set(Gauge gauge, Labels labels, boolean value) {
        set(gauge, labels, value ? 1 : 0);
    }

    private void set(Gauge gauge, Labels labels, Duration value) {
        set(gauge, labels, value.toMillis() / 1000.0);
    }

    private void set(Gauge gauge, Labels labels, double value) {
        gauges.computeIfAbsent(
                        gauge,
                        absent -> GaugeSnapshot.builder()
                                .name(PREFIX + gauge.name().toLowerCase(Locale.ROOT))
                                .help(gauge.help))
                .dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value(value)
                        .build());
    }
}
