package io.jetcdc.testkit.contract.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A job that keeps all its tables in one map, whatever their keys and columns, for comparing with {@code SELECT}. */
public final class CopyJob implements AutoCloseable {
    private final SqlSubject subject;
    private final IMap<String, TreeMap<String, String>> map =
            TestCluster.shared().member().getMap("copy-" + UUID.randomUUID());
    private final List<ChangeRecord> markers;
    private final TestJob job;

    public CopyJob(SqlSubject subject, SqlSourceBuilder<?> source) {
        this.subject = subject;
        Pipeline pipeline = Pipeline.create();
        StreamStage<ChangeRecord> records = pipeline.readFrom(source.build()).withoutTimestamps();
        records.writeTo(CdcSinks.map(
                map,
                record -> record.table() + " " + record.key().toJson(),
                record -> shown(record.value().toMap())));
        markers = TestJob.collect(records.filter(record -> record.operation() == Operation.SYNC_END));
        job = new TestJob(TestCluster.shared(), pipeline);
    }

    public TestJob job() {
        return job;
    }

    public CdcControl control() {
        return CdcControl.of(TestCluster.shared().member(), job.job());
    }

    public void catchUp() {
        try {
            control().awaitCaughtUp(Wait.PATIENCE);
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError(e);
        }
    }

    public boolean holds(String tableAndKey) {
        return map.containsKey(tableAndKey);
    }

    /** Returns the tables that were read again, once for each time. */
    public List<String> refreshed() {
        return markers.stream().map(ChangeRecord::table).toList();
    }

    /** Does something while the job is suspended. */
    public void whileSuspended(Runnable work) {
        job.awaitStatus(JobStatus.RUNNING);
        job.job().suspend();
        job.awaitStatus(JobStatus.SUSPENDED);
        work.run();
        job.job().resume();
    }

    /** Waits for the job to catch up, and asserts that the map then holds exactly the rows of these tables. */
    public void assertEqual(String... tables) {
        catchUp();
        Map<String, List<String>> copy = new TreeMap<>();
        map.entrySet()
                .forEach(entry -> copy.computeIfAbsent(entry.getKey().split(" ", -1)[0], table -> new ArrayList<>())
                        .add(entry.getValue().toString()));
        assertThat(List.of(tables)).as("the tables in the map").containsAll(copy.keySet());
        for (String table : tables) {
            assertThat(copy.getOrDefault(table, List.of()).stream().sorted().toList())
                    .as(table)
                    .isEqualTo(select(table));
        }
    }

    @Override
    public void close() {
        job.close();
        map.destroy();
    }

    private List<String> select(String table) {
        List<String> rows = new ArrayList<>();
        try (Connection connection = subject.sql().connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            while (result.next()) {
                Map<String, @Nullable Object> row = new HashMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnName(i), result.getString(i));
                }
                rows.add(shown(row).toString());
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return rows.stream().sorted().toList();
    }

    /** Leaves out NULL, as an older row may. */
    private static TreeMap<String, String> shown(Map<String, @Nullable Object> row) {
        TreeMap<String, String> texts = new TreeMap<>();
        row.forEach((column, value) -> texts.compute(column, (name, none) -> value == null ? null : value.toString()));
        return texts;
    }
}
