package io.jetcdc.yugabyte.internal;

import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What is checked before a stream is created or read. Leaves nothing behind. */
final class YugabyteStartChecks {
    private final Settings settings;
    private final Cluster cluster;
    private final YugabyteCatalog catalog;
    private final StreamFormat format;
    private final PartitionCheck partitions;

    YugabyteStartChecks(Settings settings, Cluster cluster) {
        this.settings = settings;
        this.cluster = cluster;
        catalog = new YugabyteCatalog(cluster, settings.database());
        format = StreamFormat.of(settings, cluster, catalog);
        partitions = new PartitionCheck(settings, catalog, format);
    }

    static String createStream(Settings settings) {
        return "leave out setStreamId, or run: yb-admin create_change_data_stream ysql." + settings.database()
                + " EXPLICIT PG_FULL USE_SNAPSHOT";
    }

    static Finding ofOtherFormat(StreamInfo stream, String covered) {
        return Finding.error(
                "Stream " + stream.getStreamId() + " is of " + covered + ".",
                "use setLegacyStreams for the per-table streams of 2022, and only for those.");
    }

    static Finding outsideStream(TableId table, String streamId) {
        return Finding.error(
                "The table " + table + " is not in stream " + streamId
                        + ": it was removed, or went unread for too long.",
                "leave it out with setTableExcludeList, or use a new stream.");
    }

    /** Runs all checks outside a job. */
    List<Finding> run() {
        List<Finding> findings = run(false);
        findings.addAll(partitions.run(catalog.tables(), table -> false, table -> {}));
        return findings;
    }

    /** Runs all checks but that for partitions, which a job repeats as tables appear. */
    List<Finding> run(boolean resuming) {
        List<Finding> findings = new ArrayList<>();
        TableFilter filter = settings.source().filter();
        Map<String, TableId> tables = catalog.tables();
        tables.values().removeIf(table -> !filter.keeps(table));
        findings.addAll(filter.check(tables.values()));
        boolean chosen = !filter.tables().include().isEmpty();
        List<TableColumns> definitions = tables.entrySet().stream()
                .map(table -> catalog.definition(table.getKey(), table.getValue()))
                .toList();
        if (!resuming) {
            // Later, the log can still hold an excluded column that has been dropped.
            findings.addAll(filter.checkColumns(definitions.stream()
                    .flatMap(table -> table.columns().stream().map(column -> table.name() + "." + column.name()))
                    .toList()));
        }
        definitions.stream().filter(YugabyteCatalog::hasKey).forEach(table -> findings.addAll(format.check(table)));
        List<TableId> keyless = definitions.stream()
                .filter(table -> !YugabyteCatalog.hasKey(table))
                .map(TableColumns::name)
                .toList();
        for (TableId table : keyless) {
            findings.add(new Finding(
                    chosen || keyless.size() == tables.size(),
                    "The table " + table + " has no primary key, so YugabyteDB does not stream it.",
                    "add a primary key, or leave the table out."));
        }
        cluster.anyTabletServer();
        if (!settings.noSavepoints() && !settings.is(StartMode.SNAPSHOT_ONLY)) {
            SavepointCheck.run(cluster).ifPresent(findings::add);
        }
        String streamId = settings.streamId();
        if (streamId != null) {
            StreamInfo stream = new Streams(cluster, catalog, settings).find(streamId);
            if (stream == null) {
                findings.add(Finding.error("There is no stream " + streamId + ".", createStream(settings)));
            } else {
                format.check(stream, tables.keySet()).ifPresent(findings::add);
            }
        }
        return findings;
    }
}
