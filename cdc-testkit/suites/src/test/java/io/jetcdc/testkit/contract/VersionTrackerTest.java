package io.jetcdc.testkit.contract;

import static io.jetcdc.Operation.DELETE;
import static io.jetcdc.Operation.INSERT;
import static io.jetcdc.Operation.SYNC;
import static io.jetcdc.Operation.TRUNCATE;
import static io.jetcdc.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The checker must be able to fail in each of its three ways. */
class VersionTrackerTest {

    private final VersionTracker ledger = new VersionTracker();
    private long sequence;

    @Test
    void unbrokenHistoryIsClean() {
        give(SYNC, 4)
                .give(UPDATE, 5)
                .give(DELETE, 5)
                .give(INSERT, 7)
                .give(TRUNCATE, 0)
                .give(INSERT, 8);

        assertThat(ledger.counts()).isEqualTo(Counts.NONE);
        assertThat(ledger.rows()).isEqualTo(Map.of(1L, 8L));
    }

    @Test
    void missingVersionsAreLost() {
        give(SYNC, 1).give(UPDATE, 4).give(INSERT, 6);

        assertThat(ledger.counts()).isEqualTo(new Counts(3, 0, 0));
    }

    @Test
    void changeOfARowThatNeverCameIsALoss() {
        give(UPDATE, 2).give(TRUNCATE, 0).give(DELETE, 0);

        assertThat(ledger.counts()).isEqualTo(new Counts(2, 0, 0));
    }

    @Test
    void secondSyncAndWhatTheSnapshotHeldAreRepeats() {
        give(SYNC, 3).give(UPDATE, 3).give(SYNC, 4).give(DELETE, 4).give(DELETE, 4);

        assertThat(ledger.counts()).isEqualTo(new Counts(0, 3, 0));
    }

    @Test
    void lateVersionIsReorderedAndNotLost() {
        give(SYNC, 1).give(UPDATE, 3).give(UPDATE, 2);

        assertThat(ledger.counts()).isEqualTo(new Counts(0, 0, 1));
    }

    @Test
    void sequenceThatDoesNotRiseIsReordered() {
        give(SYNC, 1);
        sequence--;
        give(UPDATE, 2);

        assertThat(ledger.counts()).isEqualTo(new Counts(0, 0, 1));
    }

    private VersionTrackerTest give(Operation operation, long version) {
        long number = sequence++;
        RecordPart row =
                Spy.of(RecordPart.class, (self, method, arguments) -> Contract.ITEMS.columnsOf(Row.of(1, version)));
        ledger.accept(Spy.of(ChangeRecord.class, (self, method, arguments) -> switch (method.getName()) {
            case "operation" -> operation;
            case "key", "value" -> row;
            case "sequenceSource" -> 0L;
            case "sequenceValue" -> number;
            default -> null;
        }));
        return this;
    }
}
