package io.jetcdc.distribution;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Two jobs in the API of the last release: one that soon streams, and one with a long snapshot. */
public final class ReleasedJob {

    static final List<String> NAMES = List.of("small", "large");

    private ReleasedJob() {}

    /** Takes whether to go on from saved state, and then what {@link CustomerJob} takes. */
    public static void main(String[] args) {
        boolean resumes = Boolean.parseBoolean(args[0]);
        boolean postgres = args[1].equals("postgres");
        for (String name : NAMES) {
            SqlSourceBuilder<?> builder =
                    postgres ? PostgresCdcSources.postgres(name).setDatabaseName(args[6]) : MySqlCdcSources.mysql(name);
            builder.setDatabaseAddress(args[2]).setDatabasePort(Integer.parseInt(args[3]));
            builder.setDatabaseUser(args[4]).setDatabasePassword(args[5]);
            builder.setTableIncludeList((postgres ? "public" : args[6]) + "." + name + ".*");

            Pipeline pipeline = Pipeline.create();
            StreamStage<ChangeRecord> changes =
                    pipeline.readFrom(builder.build()).withoutTimestamps();
            boolean slow = !resumes && name.equals("large");
            changes.writeTo(CdcSinks.map(name, change -> change.key().toMap().get("id"), change -> {
                LockSupport.parkNanos(slow ? 100_000 : 0);
                return change.value().toMap().get("version");
            }));
            changes.groupingKey(change -> name + " " + change.operation())
                    .rollingAggregate(AggregateOperations.counting())
                    .writeTo(Sinks.map("counts"));
            JobConfig config = new JobConfig()
                    .setName(name)
                    .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                    .setSnapshotIntervalMillis(200);
            Hazelcast.bootstrappedInstance()
                    .getJet()
                    .newJob(pipeline, config.setInitialSnapshotName(resumes ? name : null));
        }
    }
}
