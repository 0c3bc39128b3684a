package io.jetcdc.benchmarks.ours;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.benchmarks.workload.DebeziumSettings;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.Trial.Key;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import java.util.List;

/** Builds the source of a trial. */
final class Sources {
    private Sources() {}

    static StreamSource<ChangeRecord> of(Trial trial) {
        Engine engine = Engine.valueOf(trial.get(Key.VARIANT));
        SqlSourceBuilder<?> builder = builder(trial).setEngine(engine);
        if (List.of(Task.CONTROL, Task.REFRESH, Task.REFRESH_MANY).contains(trial.task())) {
            builder.setTableIncludeList(trial.qualified(trial.table()), trial.qualified(Trial.LIVE_TABLE));
        } else {
            builder.setTableIncludeList(trial.qualified(trial.table()));
        }
        if (engine == Engine.DEBEZIUM) {
            DebeziumSettings.start(trial).forEach(builder::setCustomProperty);
        } else if (trial.task().readsLogOnly()) {
            builder.setStartPosition(trial.get(Key.POSITION));
        }
        return builder.build();
    }

    static StreamSource<ChangeRecord> ofAllTables(Trial trial) {
        return builder(trial).build();
    }

    private static SqlSourceBuilder<?> builder(Trial trial) {
        SqlSourceBuilder<?> builder = trial.isMySql() ? MySqlCdcSources.mysql("source") : postgres(trial);
        return builder.setDatabaseAddress(Trial.HOST)
                .setDatabasePort(trial.port())
                .setDatabaseUser(trial.user())
                .setDatabasePassword(trial.password());
    }

    private static SqlSourceBuilder<?> postgres(Trial trial) {
        var builder = PostgresCdcSources.postgres("source")
                .setDatabaseName(Trial.DATABASE)
                .setReplicationSlotName(Trial.SLOT);
        // No publication holds the tables of these tasks, so the source makes its own.
        return List.of(Task.CONTROL, Task.REFRESH, Task.REFRESH_MANY, Task.LOOKUPS, Task.MANY_TABLES, Task.VIEWS)
                        .contains(trial.task())
                ? builder
                : builder.setPublicationName(trial.table());
    }
}
