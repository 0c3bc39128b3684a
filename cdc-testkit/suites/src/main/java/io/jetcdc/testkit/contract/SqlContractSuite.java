package io.jetcdc.testkit.contract;

/** The contract of the databases that have one log and are read through SQL. */
public abstract class SqlContractSuite extends ContractSuite
        implements TransactionContract, SnapshotContract, ConnectionContract {

    @Override
    protected abstract SqlSubject open();

    @Override
    public final SqlSubject subject() {
        return (SqlSubject) super.subject();
    }
}
