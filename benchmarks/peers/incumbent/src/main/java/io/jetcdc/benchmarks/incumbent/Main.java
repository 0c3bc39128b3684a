package io.jetcdc.benchmarks.incumbent;

import com.hazelcast.jet.cdc.CdcSinks;
import com.hazelcast.jet.cdc.ChangeRecord;
import com.hazelcast.jet.cdc.Operation;
import com.hazelcast.jet.cdc.ParsingException;
import com.hazelcast.jet.cdc.mysql.MySqlCdcSources;
import com.hazelcast.jet.cdc.postgres.PostgresCdcSources;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;

/** Hazelcast's CDC 5.5.0, with only the settings that it needs to fill an {@link Order}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Meter.run(trial -> {
            JetTrial jet = new JetTrial();
            StreamSource<ChangeRecord> source = trial.isMySql() ? mySql(trial) : postgres(trial);
            if (trial.task() == Task.MAP || trial.task() == Task.LOG_TO_MAP) {
                jet.toMap(
                        trial,
                        source,
                        CdcSinks.map(
                                JetTrial.MAP,
                                change -> ((Number) change.key().toMap().get("id")).longValue(),
                                change -> JetTrial.metered(toRow(change))));
            } else {
                jet.toMeter(trial, source, Main::toRow);
            }
        });
    }

    private static Row toRow(ChangeRecord change) throws ParsingException {
        return (change.operation() == Operation.DELETE ? change.key() : change.value()).toObject(Order.class);
    }

    private static StreamSource<ChangeRecord> mySql(Trial trial) {
        return MySqlCdcSources.mysql("source")
                .setDatabaseAddress(Trial.HOST)
                .setDatabasePort(trial.port())
                .setDatabaseUser(trial.user())
                .setDatabasePassword(trial.password())
                .setClusterName("bench")
                .setTableWhitelist(trial.qualified(trial.table()))
                .setCustomProperty("snapshot.mode", snapshotMode(trial))
                .setCustomProperty("decimal.handling.mode", "double")
                .setCustomProperty("converters", "boolean")
                .setCustomProperty(
                        "boolean.type", "io.debezium.connector.mysql.converters.TinyIntOneToBooleanConverter")
                .build();
    }

    private static StreamSource<ChangeRecord> postgres(Trial trial) {
        return PostgresCdcSources.postgres("source")
                .setDatabaseAddress(Trial.HOST)
                .setDatabasePort(trial.port())
                .setDatabaseUser(trial.user())
                .setDatabasePassword(trial.password())
                .setDatabaseName(Trial.DATABASE)
                .setTableWhitelist(trial.qualified(trial.table()))
                .setLogicalDecodingPlugIn("pgoutput")
                .setReplicationSlotName(Trial.SLOT)
                .setPublicationName(trial.table())
                .setCustomProperty("snapshot.mode", snapshotMode(trial))
                .setCustomProperty("decimal.handling.mode", "double")
                .build();
    }

    /** Without a snapshot it reads from the slot, or from the start of the binlog, which is the trial's position. */
    private static String snapshotMode(Trial trial) {
        return trial.task().readsLogOnly() ? "never" : "initial";
    }
}
