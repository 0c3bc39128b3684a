package io.jetcdc.testkit.contract.debezium;

import static io.jetcdc.testkit.contract.Contract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcException;
import io.jetcdc.CdcTransforms;
import io.jetcdc.ChangeRecord;
import io.jetcdc.DebeziumCdcSources;
import io.jetcdc.Engine;
import io.jetcdc.Operation;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.testkit.contract.Caches;
import io.jetcdc.testkit.contract.Checker;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Counts;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.Writers;
import io.jetcdc.testkit.server.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs a database's Debezium connector, with the direct engine and the database as the oracles. */
public abstract class DebeziumSuite implements Contract {
    private static final Table KEYLESS = new Table("keyless", Table.Key.NONE);

    private @Nullable SqlSubject subject;

    /** Makes an empty database, whose sources have the direct engine. */
    protected abstract SqlSubject open();

    protected abstract String connectorClass();

    /** Returns the connector's properties for this database, but for the login. */
    protected abstract Map<String, String> properties();

    /** Returns lines of {@code type | literal} that both engines deliver alike; a third field is what Debezium gives instead. */
    protected abstract String values();

    /** Returns a statement after which the server takes all of those values. */
    protected String lenient() {
        return "SELECT 1";
    }

    @Override
    public final SqlSubject subject() {
        if (subject == null) {
            subject = open();
        }
        return subject;
    }

    @AfterEach
    final void dropDatabase() {
        if (subject != null) {
            subject.close();
        }
    }

    protected final SqlSourceBuilder<?> engine() {
        return subject().source().setEngine(Engine.DEBEZIUM);
    }

    @Test
    final void valuesAreThoseOfTheDirectEngineInSnapshotAndLog() {
        List<String[]> values =
                values().lines().map(line -> line.split(" \\| ")).toList();
        String columns = IntStream.range(0, values.size())
                .mapToObj(i -> "c" + i + " " + values.get(i)[0])
                .collect(Collectors.joining(", "));
        String literals = values.stream().map(value -> value[1]).collect(Collectors.joining(", "));
        String nulls = values.stream().map(value -> "NULL").collect(Collectors.joining(", "));
        String insert = "INSERT INTO kinds VALUES (%d, %s), (%d, %s)";
        subject().sql().execute("CREATE TABLE kinds (id INT PRIMARY KEY, " + columns + ")");
        subject().sql().execute(lenient(), insert.formatted(1, literals, 2, nulls));
        try (Tap direct = new Tap(subject().source());
                Tap debezium = new Tap(engine())) {
            direct.takeSnapshot();
            debezium.takeSnapshot();
            subject().sql().execute(lenient(), insert.formatted(3, literals, 4, nulls));
            direct.take(2);
            debezium.take(2);

            assertThat(events(debezium.all())).isEqualTo(events(direct.all())).hasSize(4);
            SoftAssertions.assertSoftly(softly -> {
                for (int row = 0; row < 4; row++) {
                    Map<String, ?> expected = direct.all().get(row).value().toMap();
                    Map<String, ?> actual = debezium.all().get(row).value().toMap();
                    softly.assertThat(actual.keySet()).isEqualTo(expected.keySet());
                    for (int i = 0; i < values.size(); i++) {
                        boolean differs = values.get(i).length > 2 && row % 2 == 0;
                        softly.assertThat(typed(actual.get("c" + i)))
                                .as("%s in row %d", values.get(i)[0], row + 1)
                                .isEqualTo(differs ? values.get(i)[2] : typed(expected.get("c" + i)));
                    }
                }
            });
        }
    }

    @Test
    final void restartAfterEveryRecordGivesWhatTheDirectEngineGivesWithoutAny() {
        load(ITEMS, 1);
        load(KEYLESS, 0);
        try (Tap direct = new Tap(subject().source().setIncludeTransactionEnds(true));
                Tap debezium = new Tap(new Gate(1)
                        .guard(engine().setIncludeTransactionEnds(true).build()))) {
            direct.takeSnapshot();
            debezium.takeSnapshot();
            subject().commit(Write.changeKey(ITEMS, 1, Row.of(2, 1)));
            subject().sql().execute("INSERT INTO keyless VALUES (1, 1, 'twin'), (1, 1, 'twin')");
            subject().addColumn(ITEMS, "extra");
            subject().commit(Write.update(ITEMS, Row.of(2, 2)));
            subject().truncate(KEYLESS);
            subject().commit(Write.delete(ITEMS, 2));
            direct.takeBefore(record -> record.operation() == Operation.DELETE && record.transactionIndex() == 0);
            direct.takeBefore(record -> record.operation() == Operation.DELETE);
            direct.take(1);
            while (debezium.all().size() < direct.all().size()) {
                debezium.restart();
                int before = debezium.all().size();
                debezium.readUntil(
                        "a record after " + events(debezium.all()),
                        () -> debezium.all().size() > before);
            }

            assertThat(described(debezium.all())).isEqualTo(described(direct.all()));
            assertThat(debezium.all())
                    .extracting(ChangeRecord::sequenceValue)
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    final void jobIsExactThroughRestartsAndLostConnections() {
        Gate gate = new Gate(8);
        gate.closeAfter(150, Gate.SNAPSHOT_ROW);
        try (Writers writers = new Writers(subject(), Writers.tablesFor(subject()), 60, 1);
                Checker checker = new Checker()) {
            Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
            StreamStage<ChangeRecord> records =
                    pipeline.readFrom(gate.guard(engine().build())).withNativeTimestamps(0);
            checker.attachTo(records);
            writers.resume();
            try (Caches caches = new Caches(TestCluster.shared(), writers.tables(), records);
                    TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
                for (boolean graceful : new boolean[] {true, false, true}) {
                    job.await("the gate", gate::isClosed);
                    int executions = gate.executions();
                    job.restart(graceful);
                    job.await("the restart", () -> gate.executions() > executions);
                    gate.closeAfter(40, Gate.LOGGED_CHANGE);
                }
                job.await("the gate", gate::isClosed);
                subject().disconnect();
                gate.open();
                job.await("a reconnect", () -> gate.reconnects() > 0);
                writers.pause();
                writers.touchAll();

                for (Table table : writers.tables()) {
                    Map<Long, Row> truth = subject().read(table);
                    job.awaitNone(() -> checker.differences(table, truth));
                    job.awaitNone(() -> caches.differences(table, truth));
                }
                assertThat(checker.counts()).as("%s", checker.examples()).isEqualTo(Counts.NONE);
            }
        }
    }

    @Test
    final void bothEnginesFeedWholeTransactions() {
        load(ITEMS, 1);
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        List<Gate> gates = List.of(new Gate(1), new Gate(1));
        List<List<List<String>>> outputs = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            var source = subject().source().setEngine(engine).setIncludeTransactionEnds(true);
            outputs.add(TestJob.collect(
                    pipeline.readFrom(gates.get(engine.ordinal()).guard(source.build()))
                            .withNativeTimestamps(0)
                            .apply(CdcTransforms.transactions(3))
                            .map(records -> events(records))));
        }
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("streaming", () -> gates.stream().allMatch(Gate::isStreaming));
            subject().commit(Write.changeKey(ITEMS, 1, Row.of(2, 1)), Write.insert(ITEMS, Row.of(3, 1)));
            subject().addColumn(ITEMS, "extra");
            subject().truncate(ITEMS);
            subject().commit(Write.insert(ITEMS, Row.of(4, 1)));
            job.await("every list", () -> outputs.stream().allMatch(lists -> lists.size() >= 4));

            assertThat(outputs)
                    .containsOnly(List.of(
                            List.of("SYNC items 1"),
                            List.of("DELETE items 1", "INSERT items 2", "INSERT items 3"),
                            List.of("TRUNCATE items"),
                            List.of("INSERT items 4")));
        }
    }

    @Test
    final void heartbeatsTombstonesAndSchemaRecordsDoNotBreakRecords() {
        load(ITEMS, 1);
        load(KEYLESS, 1);
        try (Tap tap = new Tap(configured(DebeziumCdcSources.debezium("records", connectorClass()))
                .setProperty("provide.transaction.metadata", "false")
                .build())) {
            assertThat(events(tap.takeSnapshot())).containsExactlyInAnyOrder("SYNC items 1", "SYNC keyless 1");
            subject().addColumn(ITEMS, "extra");
            subject().commit(Write.changeKey(ITEMS, 1, Row.of(2, 1)), Write.delete(KEYLESS, 1));
            subject().commit(Write.update(ITEMS, Row.of(2, 2)));
            List<ChangeRecord> changes = tap.take(4);

            assertThat(events(changes))
                    .containsExactly("DELETE items 1", "INSERT items 2", "DELETE keyless 1", "UPDATE items 2");
            assertThat(changes.get(2).key().toMap()).isEmpty();
            assertThat(changes.get(3).value().toObject(Row.class)).isEqualTo(Row.of(2, 2));
            assertThat(changes.get(3).value().toMap()).containsEntry("extra", null);
        }
    }

    @Test
    final void jsonIsDebeziumsOwnAndResumes() {
        load(ITEMS, 1);
        load(KEYLESS, 0);
        var source = configured(DebeziumCdcSources.debeziumJson("json", connectorClass()))
                .build();
        List<Map.Entry<String, String>> all = new ArrayList<>();
        List<byte[]> state;
        try (var run = StandaloneRun.withCheckpoints(source, List.of())) {
            readUntil(run, all, "\"op\":\"r\"");
            subject().commit(Write.delete(ITEMS, 1));
            readUntil(run, all, "\"op\":\"d\"");
            state = run.checkpoint();
        }
        subject().commit(Write.insert(KEYLESS, Row.of(5, 1)));
        try (var run = StandaloneRun.withCheckpoints(source, state)) {
            readUntil(run, all, "\"op\":\"c\"");
        }

        assertThat(all).filteredOn(holding("\"op\":")).hasSize(3);
        assertThat(all).filteredOn(holding("\"op\":\"r\"")).singleElement().satisfies(read -> {
            assertThat(read.getKey()).isEqualTo("{\"id\":1}");
            assertThat(read.getValue())
                    .startsWith(
                            "{\"before\":null,\"after\":{\"id\":1,\"version\":1,\"note\":\"note 1/1\"},\"source\":{");
        });
        assertThat(all).filteredOn(holding("\"op\":\"c\"")).allMatch(keyless -> keyless.getKey() == null);
        assertThat(all).as("heartbeats").anyMatch(holding("{\"ts_ms\":"));
        assertThat(all)
                .as("tombstones")
                .filteredOn(entry -> entry.getValue() == null)
                .extracting(Map.Entry::getKey)
                .containsExactly("{\"id\":1}");
    }

    @Test
    final void wrongPasswordStopsBothKindsOfSourceAndIsNotShown() {
        String password = "not-the-password";
        for (var source : List.of(
                engine().setDatabasePassword(password).build(),
                configured(DebeziumCdcSources.debezium("refused", connectorClass()))
                        .setProperty("database.password", password)
                        .build())) {
            try (Tap tap = new Tap(source)) {
                assertThatThrownBy(tap::takeSnapshot)
                        .isInstanceOf(CdcException.class)
                        .hasMessageContaining(subject().sql().user())
                        .satisfies(e -> assertThat(Contract.messages(e)).doesNotContain(password));
            }
        }
    }

    @Test
    final void rowsDeliveredAfterTheLastCheckpointAreTakenBackWhenTheSnapshotStartsOver() {
        load(ITEMS, 1);
        Gate gate = new Gate(1);
        Pipeline pipeline = Pipeline.create();
        StreamStage<ChangeRecord> records =
                pipeline.readFrom(gate.guard(engine().build())).withNativeTimestamps(0);
        try (Caches caches = new Caches(TestCluster.shared(), List.of(ITEMS), records);
                TestJob job = TestJob.beforeAnyCheckpoint(TestCluster.shared(), pipeline)) {
            job.awaitNone(() -> caches.differences(ITEMS, subject().read(ITEMS)));
            gate.closeAfter(1, Gate.LOGGED_CHANGE);
            subject().commit(Write.insert(ITEMS, Row.of(2, 1)));
            job.awaitNone(() -> caches.differences(ITEMS, subject().read(ITEMS)));
            subject().commit(Write.delete(ITEMS, 2));
            int executions = gate.executions();
            job.restart(false);
            job.await("the restart", () -> gate.executions() > executions);
            gate.open();

            job.awaitNone(() -> caches.differences(ITEMS, subject().read(ITEMS)));
        }
    }

    @Test
    final void migrationThatChangesRowsStopsBothKindsOfSourceAlsoAfterARestart() {
        load(ITEMS, 1);
        try (Tap engine = new Tap(engine());
                Tap connector = new Tap(connector().build())) {
            engine.takeSnapshot();
            connector.takeSnapshot();
            for (Runnable harmless : List.<Runnable>of(
                    () -> subject().addColumn(ITEMS, "empty_column"),
                    () -> subject().truncate(ITEMS))) {
                harmless.run();
                for (Tap tap : List.of(engine, connector)) {
                    // A start compares at once.
                    tap.restart();
                    tap.takeSnapshot();
                }
            }
            subject().sql().execute("ALTER TABLE items ADD COLUMN filled INT DEFAULT 5");

            for (Tap tap : List.of(engine, connector)) {
                assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll(".items", "Engine.DIRECT");
                tap.restart();
                assertThatThrownBy(tap::takeToEnd).hasMessageContainingAll(".items", "Engine.DIRECT");
            }
        }
    }

    @Test
    final void connectorHasTheStartChecksOfTheDirectEngine() {
        load(ITEMS, 1);
        try (Tap tap = new Tap(
                connector().setProperty("table.include.list", ".*\\.itmes").build())) {
            assertThatThrownBy(tap::takeSnapshot).hasMessageContainingAll("itmes", "matches no table");
        }
    }

    /** Returns a source of this database's connector, as a user would configure it. */
    protected final DebeziumCdcSources.Builder<ChangeRecord> connector() {
        return configured(DebeziumCdcSources.debezium("connector", connectorClass()))
                .setProperty("provide.transaction.metadata", "false");
    }

    private <T> DebeziumCdcSources.Builder<T> configured(DebeziumCdcSources.Builder<T> builder) {
        properties().forEach(builder::setProperty);
        return builder.setProperty("database.hostname", subject().sql().host())
                .setProperty("database.port", String.valueOf(subject().sql().port()))
                .setProperty("database.user", subject().sql().user())
                .setProperty("database.password", subject().sql().password())
                .setProperty("heartbeat.interval.ms", "50")
                .setProperty("tombstones.on.delete", "true")
                .setProperty("provide.transaction.metadata", "true");
    }

    private static void readUntil(
            StandaloneRun<Map.Entry<String, String>> run, List<Map.Entry<String, String>> into, String text) {
        Wait.until(text, () -> {
            into.addAll(run.poll(Duration.ofMillis(100)));
            return into.stream().anyMatch(holding(text));
        });
    }

    private static Predicate<Map.Entry<String, String>> holding(String text) {
        return entry -> entry.getValue() != null && entry.getValue().contains(text);
    }

    private static List<String> described(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> "%s %s.%s #%d %s %s"
                        .formatted(
                                record.operation(),
                                record.database(),
                                record.table(),
                                record.transactionIndex(),
                                record.oldValue(),
                                record.newValue()))
                .toList();
    }

    private static String typed(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(DebeziumSuite::typed).toList().toString();
        }
        return value == null
                ? "null"
                : value.getClass().getSimpleName() + " " + (value instanceof byte[] b ? Arrays.toString(b) : value);
    }
}
