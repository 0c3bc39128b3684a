package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.SimulatedTransaction;
import io.jetcdc.testkit.yugabyte.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a simulated cluster, and fails it if the source broke the protocol. */
abstract class SimulatorTest {
    final Simulator simulator = new Simulator();

    @AfterEach
    final void stop() {
        simulator.close();
        assertThat(simulator.faults().violations()).isEmpty();
    }

    YugabyteCdcSources.Builder source() {
        return YugabyteCdcSources.yugabyte("test")
                .setMasterAddresses(simulator.masterAddresses())
                .setDatabaseName(Simulator.DATABASE)
                .setPollInterval(Duration.ofMillis(5));
    }

    /** Creates a table of {@code id}, {@code a} and {@code b}, whose ids from 1 to {@code rows} have 0 in both. */
    void load(String table, int tablets, int rows) {
        simulator.createTable(
                table,
                tablets,
                Attribute.key("id", Attribute.INTEGER),
                Attribute.value("a", Attribute.INTEGER),
                Attribute.value("b", Attribute.INTEGER));
        insert(table, 1, rows);
    }

    void insert(String table, int first, int last) {
        SimulatedTransaction transaction = simulator.begin();
        for (int id = first; id <= last; id++) {
            transaction.insert(table, Map.of("id", id, "a", 0, "b", 0));
        }
        transaction.commit();
    }

    void update(String table, int id, int a) {
        simulator.begin().update(table, Map.of("id", id, "a", a)).commit();
    }

    static List<String> events(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> record.operation() + " " + record.value().toMap())
                .toList();
    }

    static void assertStops(Tap tap, String... words) {
        assertThatThrownBy(tap::takeToEnd).isInstanceOf(CdcException.class).hasMessageContainingAll(words);
    }
}
