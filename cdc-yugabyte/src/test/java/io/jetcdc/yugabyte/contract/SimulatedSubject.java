package io.jetcdc.yugabyte.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.SimulatedTransaction;
import io.jetcdc.testkit.yugabyte.Simulator;
import io.jetcdc.yugabyte.YugabyteCdcSources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The simulator as the suites' database. While it is written to, its tablets split and its leaders move. */
final class SimulatedSubject implements Subject {
    private static final Set<String> COLOCATED = Set.of("uuids", "marks", "others");
    private static final int MAX_SPLITS = 12;

    private final Simulator simulator = new Simulator(Long.getLong("jetcdc.seed", 1), null);
    private final List<String> splittable = new ArrayList<>();
    private int commits;
    private int splits;

    SimulatedSubject() {
        simulator.behaviour().nullBeforeImages = true;
        simulator.behaviour().writesPerAnswer = 120;
        simulator.behaviour().recordsPerAnswer = 40;
        simulator.behaviour().entriesPerSegment = 50;
    }

    @Override
    public boolean has(Feature feature) {
        return feature == Feature.NEW_TABLES;
    }

    @Override
    public String database() {
        return Simulator.DATABASE;
    }

    @Override
    public String schema() {
        return "public";
    }

    @Override
    public synchronized void create(Table table) {
        List<Attribute> columns = new ArrayList<>();
        table.keyOf(1)
                .forEach((name, value) -> columns.add(Attribute.key(
                        name,
                        value instanceof Long
                                ? Attribute.BIGINT
                                : value instanceof String ? Attribute.TEXT : Attribute.UUID)));
        columns.add(Attribute.value("version", Attribute.BIGINT));
        columns.add(Attribute.value("note", Attribute.TEXT));
        boolean colocated = COLOCATED.contains(table.name());
        simulator.createTable(table.name(), colocated ? 0 : 2, columns.toArray(Attribute[]::new));
        if (!colocated) {
            splittable.add(table.name());
        }
    }

    @Override
    public synchronized void commit(List<Write> writes) {
        write(writes).commit();
        commits++;
        if (commits % 13 == 0 && splits < MAX_SPLITS) {
            simulator.split(splittable.get(splits++ % splittable.size()));
        }
        if (commits % 101 == 0) {
            simulator.moveLeaders();
        }
    }

    @Override
    public void rollBack(List<Write> writes) {
        write(writes);
    }

    @Override
    public Map<Long, Row> read(Table table) {
        return simulator.rows(table.name()).stream()
                .map(Row::of)
                .collect(Collectors.toMap(Row::id, Function.identity()));
    }

    @Override
    public void truncate(Table table) {
        throw new UnsupportedOperationException("YugabyteDB does not stream TRUNCATE");
    }

    @Override
    public synchronized void addColumn(Table table, String column) {
        simulator.addColumn(table.name(), Attribute.value(column, Attribute.INTEGER));
    }

    @Override
    public CdcSourceBuilder<?> source(int chunkRows, Duration timeout) {
        simulator.behaviour().snapshotPageRows = chunkRows;
        return YugabyteCdcSources.yugabyte("yugabyte")
                .setMasterAddresses(simulator.masterAddresses())
                .setDatabaseName(Simulator.DATABASE)
                .setUnpartitionedTables(".*")
                .setPollInterval(Duration.ofMillis(25))
                .setConnectionTimeout(timeout);
    }

    @Override
    public void disconnect() {
        simulator.disconnect();
    }

    @Override
    public void stall() {
        simulator.faults().stall(true);
    }

    @Override
    public void restoreNetwork() {
        simulator.faults().stall(false);
    }

    @Override
    public void crash() {
        simulator.moveLeaders();
        simulator.disconnect();
    }

    @Override
    public void close() {
        simulator.close();
        assertThat(simulator.faults().violations()).isEmpty();
    }

    private SimulatedTransaction write(List<Write> writes) {
        SimulatedTransaction transaction = simulator.begin();
        for (Write write : writes) {
            Table table = write.table();
            if (write.row() != null && Long.valueOf(write.row().id()).equals(write.oldId())) {
                transaction.update(table.name(), table.columnsOf(write.row()));
                continue;
            }
            if (write.oldId() != null) {
                transaction.delete(table.name(), table.keyOf(write.oldId()));
            }
            if (write.row() != null) {
                transaction.insert(table.name(), table.columnsOf(write.row()));
            }
        }
        return transaction;
    }
}
