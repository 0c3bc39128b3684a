package io.jetcdc.testkit.contract.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.Engine;
import io.jetcdc.testkit.contract.ContractSuite;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.TransactionContract;
import io.jetcdc.testkit.contract.Write;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shared contract on {@link Engine#DEBEZIUM}. An override without {@code @Test} is a documented difference. */
@Tag("matrix")
public abstract class EngineContractSuite extends ContractSuite implements TransactionContract {

    protected static SqlSubject.Builders onDebezium(SqlSubject.Builders direct) {
        return (name, database) -> direct.apply(name, database).setEngine(Engine.DEBEZIUM);
    }

    @Override
    protected abstract SqlSubject open();

    @Override
    public final SqlSubject subject() {
        return (SqlSubject) super.subject();
    }

    @Test
    @Override
    public void columnListsApplyToSnapshotAndLogButKeepTheKey() {
        load(ITEMS, 1);
        try (Tap keeping = new Tap(subject().source().setColumnExcludeList(".*\\.note"));
                Tap losing = new Tap(subject().source().setColumnExcludeList(".*\\.id"))) {
            assertThatThrownBy(losing::takeSnapshot).hasMessageContainingAll("items.id", "Remedy");
            keeping.takeSnapshot();
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));
            keeping.take(1);

            assertThat(keeping.all())
                    .extracting(record -> record.value().toJson())
                    .containsExactly("{\"id\":1,\"version\":1}", "{\"id\":1,\"version\":2}");
        }
    }

    @Override
    public void sourceStartsWithTheTransactionOfARecordsPosition() {
        // Debezium's records have no position.
    }
}
