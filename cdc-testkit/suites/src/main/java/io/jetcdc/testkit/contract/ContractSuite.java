package io.jetcdc.testkit.contract;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** The behaviour that every source must show. A database inherits it by opening a {@link Subject}. */
public abstract class ContractSuite implements RecordContract, SelectionContract, JobContract {

    private @Nullable Subject subject;

    /** Makes an empty database, on a server that may be shared. */
    protected abstract Subject open();

    @Override
    public Subject subject() {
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
}
