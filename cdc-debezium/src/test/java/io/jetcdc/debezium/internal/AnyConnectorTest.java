package io.jetcdc.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.DebeziumCdcSources;
import io.jetcdc.Operation;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnyConnectorTest {
    private final List<String> words = new ArrayList<>();

    @BeforeEach
    void forget() {
        ScriptedConnector.ACKNOWLEDGED.clear();
        ScriptedConnector.FAULTS.set(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1a", "2d", "2c", "3a", "3b"})
    void restartLosesNoRecordThatSharesAnOffset(String last) {
        StreamSource<ChangeRecord> source = scripted("1a - 2d - 2c 3a 3b 4a").build();
        List<byte[]> state;
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source, List.of())) {
            readTo(run, last);
            state = run.checkpoint();
        }
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.withCheckpoints(source, state)) {
            readTo(run, "4a");
        }
        assertThat(words.stream().distinct()).containsExactly("1a", "2d", "2c", "3a", "3b", "4a");
        assertThat(words).hasSizeLessThanOrEqualTo(8);
    }

    @Test
    void onlyWhatACheckpointHoldsIsAcknowledged() {
        try (StandaloneRun<ChangeRecord> run =
                StandaloneRun.withCheckpoints(scripted("1a 2a 3a 4a").build(), List.of())) {
            readTo(run, "3a");
            assertThat(ScriptedConnector.ACKNOWLEDGED).isEmpty();
            run.checkpoint();
            readTo(run, "4a");
            until(() -> !ScriptedConnector.ACKNOWLEDGED.isEmpty());
        }
        assertThat(ScriptedConnector.ACKNOWLEDGED).containsExactly(2L);
    }

    @Test
    void lostConnectionIsTriedAgain() {
        ScriptedConnector.FAULTS.set(1);
        try (StandaloneRun<ChangeRecord> run =
                StandaloneRun.start(scripted("1a - ! 2a").build())) {
            readTo(run, "2a");
        }
        assertThat(words).containsExactly("1a", "2a");
    }

    @Test
    void failedStartStopsTheTaskAndHidesThePassword() {
        var source = scripted("1a").setProperty("database.password", "hunter2").build();
        try (StandaloneRun<ChangeRecord> run = StandaloneRun.start(source)) {
            assertThatThrownBy(() -> readTo(run, "1a"))
                    .isInstanceOf(CdcException.class)
                    .hasMessageContaining("Refused ***")
                    .hasNoCause();
        }
        assertThat(ScriptedConnector.RUNNING).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({"no.such.Connector, class path of every member", "java.lang.String, name a connector"})
    void classThatIsNoConnectorStopsTheSource(String name, String remedy) {
        try (StandaloneRun<ChangeRecord> run =
                StandaloneRun.start(DebeziumCdcSources.debezium("s", name).build())) {
            assertThatThrownBy(() -> readTo(run, "1a")).hasMessageContainingAll(name, remedy);
        }
    }

    @Test
    void debeziumOneOnTheClassPathIsNamed(@TempDir Path jar) throws IOException {
        Path old = jar.resolve("io/debezium/relational/history/DatabaseHistory.class");
        Files.createDirectories(old.getParent());
        Files.createFile(old);
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader both = new URLClassLoader(new URL[] {jar.toUri().toURL()}, usual)) {
            Thread.currentThread().setContextClassLoader(both);
            try (StandaloneRun<ChangeRecord> run =
                    StandaloneRun.start(scripted("1a").build())) {
                assertThatThrownBy(() -> readTo(run, "1a"))
                        .hasMessageContainingAll(
                                "Debezium 1.x", jar.getFileName().toString(), "Remedy");
            }
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    @ParameterizedTest
    @CsvSource({"lsn.flush.mode, connector_and_driver", "offset.mismatch.strategy, trust_slot", "transforms, unwrap"})
    void propertyThatLosesChangesOrDoesNothingIsRefused(String key, String value) {
        assertThatThrownBy(scripted("").setProperty(key, value)::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining(key);
    }

    @Test
    void namesOfDebeziumOneAreTranslated() {
        Map<String, String> old = Map.of("database.server.name", "a", "table.whitelist", "b", "snapshot.mode", "never");
        assertThat(DebeziumSettings.of("s", "C", old, null, true).properties())
                .isEqualTo(Map.of("topic.prefix", "a", "table.include.list", "b", "snapshot.mode", "no_data"));
    }

    private static DebeziumCdcSources.Builder<ChangeRecord> scripted(String script) {
        return DebeziumCdcSources.debezium("scripted", ScriptedConnector.class).setProperty("script", script);
    }

    private void readTo(StandaloneRun<ChangeRecord> run, String last) {
        until(() -> {
            for (ChangeRecord record : run.poll(Duration.ofMillis(100))) {
                assertThat(record.operation()).isEqualTo(Operation.UNSPECIFIED);
                words.add((String) record.value().toMap().get("value"));
            }
            return words.contains(last);
        });
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }
}
