package io.jetcdc.benchmarks.flink;

import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Flink CDC on the MySQL log, as one chained task with object reuse, so that Flink never copies or serializes a row. */
public final class Main {
    // Jet's default.
    private static final long CHECKPOINT_MILLIS = 10_000;

    private Main() {}

    public static void main(String[] args) {
        Meter.run(trial -> {
            if (trial.task() == Task.VIEWS) {
                SqlViews.run(trial, loopback(), CHECKPOINT_MILLIS);
                return;
            }
            StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(1, loopback());
            flink.enableCheckpointing(CHECKPOINT_MILLIS);
            flink.getConfig().enableObjectReuse();
            flink.fromSource(source(trial), WatermarkStrategy.noWatermarks(), "source")
                    .filter(order -> {
                        Meter.row(order);
                        return false;
                    })
                    .sinkTo(new DiscardingSink<>());
            Meter.start();
            flink.executeAsync().getJobExecutionResult().whenComplete((result, failure) -> {
                Meter.fail(new IllegalStateException("The job ended", failure));
            });
            Meter.finish();
        });
    }

    private static Configuration loopback() {
        Configuration configuration = new Configuration();
        for (String key : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            configuration.setString(key, Trial.HOST);
        }
        configuration.setString("rest.bind-port", "0");
        configuration.setString("restart-strategy.type", "none");
        // Its token providers look for the credentials of Hadoop and of cloud storage.
        configuration.setString("security.delegation.tokens.enabled", "false");
        return configuration;
    }

    private static MySqlSource<Order> source(Trial trial) {
        return MySqlSource.<Order>builder()
                .hostname(Trial.HOST)
                .port(trial.port())
                .username(trial.user())
                .password(trial.password())
                .databaseList(Trial.DATABASE)
                .tableList(trial.qualified(trial.table()))
                .serverTimeZone("UTC")
                .startupOptions(StartupOptions.specificOffset(trial.binlogFile(), trial.binlogOffset()))
                .deserializer(new ToOrder())
                .build();
    }

    private static final class ToOrder implements DebeziumDeserializationSchema<Order> {
        private static final long serialVersionUID = 1;

        @Override
        public void deserialize(SourceRecord record, Collector<Order> out) {
            Order order = new Order();
            Struct after = ((Struct) record.value()).getStruct("after");
            order.id = ((Struct) record.key()).getInt64("id");
            if (after != null) {
                order.quantity = after.getInt32("quantity");
                order.customer = after.getString("customer");
                order.status = after.getString("status");
                order.amount = (BigDecimal) after.get("amount");
                order.created = after.getInt64("created");
                order.paid =
                        after.get("paid") instanceof Boolean paid ? paid : ((Number) after.get("paid")).intValue() != 0;
                order.note = after.getString("note");
            }
            out.collect(order);
        }

        @Override
        public TypeInformation<Order> getProducedType() {
            return TypeInformation.of(Order.class);
        }
    }
}
