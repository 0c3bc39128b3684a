package io.jetcdc.testkit.contract;

import static io.jetcdc.testkit.contract.Contract.events;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a database with one log tells about transactions. */
public interface TransactionContract extends Contract {

    @Override
    SqlSubject subject();

    @Test
    default void recordsNameTheirTransactionAndTheirPlaceInIt() {
        load(ITEMS, 1);
        load(OTHERS, 0);
        try (Tap tap = new Tap(new Gate(1).guard(subject().source().build()))) {
            ChangeRecord sync = tap.takeSnapshot().get(0);
            subject().commit(Write.insert(OTHERS, Row.of(1, 1)), Write.changeKey(ITEMS, 1, Row.of(2, 1)));
            subject().commit(Write.delete(OTHERS, 1));
            tap.take(1);
            tap.restart();
            tap.take(3);
            List<ChangeRecord> changes = tap.all().subList(1, 5);

            assertThat(sync.transactionId()).isNull();
            assertThat(sync.position()).isNull();
            assertThat(events(changes))
                    .containsExactly("INSERT others 1", "DELETE items 1", "INSERT items 2", "DELETE others 1");
            assertThat(changes).extracting(ChangeRecord::transactionIndex).containsExactly(0L, 1L, 2L, 0L);
            String first = requireNonNull(changes.get(0).transactionId());
            assertThat(changes.subList(0, 3))
                    .extracting(ChangeRecord::transactionId)
                    .containsOnly(first);
            assertThat(changes.get(3).transactionId()).isNotNull().isNotEqualTo(first);
            assertThat(changes).extracting(ChangeRecord::timestamp).isSorted();
        }
    }

    @Test
    default void transactionEndsComeOnRequestWithTheirCount() {
        load(ITEMS, 0);
        load(OTHERS, 0);
        try (Tap tap =
                new Tap(subject().source().setTableIncludeList(".*\\.items").setIncludeTransactionEnds(true))) {
            tap.takeSnapshot();
            subject().commit(Write.insertRange(ITEMS, 1, 2));
            subject().commit(Write.insertRange(OTHERS, 1, 2));
            subject().commit(Write.delete(ITEMS, 1));
            List<ChangeRecord> records = tap.take(5);

            assertThat(events(records))
                    .containsExactly("INSERT items 1", "INSERT items 2", "COMMIT", "DELETE items 1", "COMMIT");
            assertThat(records).extracting(ChangeRecord::transactionIndex).containsExactly(0L, 1L, 2L, 0L, 1L);
            assertThat(records.get(2).transactionId()).isEqualTo(records.get(0).transactionId());
        }
    }

    @Test
    default void sourceStartsWithTheTransactionOfARecordsPosition() {
        load(ITEMS, 0);
        var later = subject().source().setStartMode(StartMode.STREAM_ONLY);
        try (Tap holder = new Tap(later)) {
            // A database that keeps its log for each reader must know this one before the changes are made.
            holder.takeSnapshot();
        }
        String position;
        try (Tap tap = new Tap(subject().source())) {
            tap.takeSnapshot();
            subject().commit(Write.insertRange(ITEMS, 1, 1));
            subject().commit(Write.insertRange(ITEMS, 2, 3));
            subject().commit(Write.insertRange(ITEMS, 4, 4));
            position = requireNonNull(tap.take(4).get(2).position());
        }
        try (Tap tap = new Tap(later.setStartPosition(position))) {
            assertThat(events(tap.take(3))).containsExactly("INSERT items 2", "INSERT items 3", "INSERT items 4");
        }
    }

    @Test
    default void updateThatChangesNoCapturedColumnCanBeSkipped() {
        Table wholeRows = new Table("keyless", Table.Key.NONE);
        load(wholeRows, 1);
        try (Tap tap =
                new Tap(subject().source().setColumnExcludeList(".*\\.note").setSkipUnchangedUpdates(true))) {
            tap.takeSnapshot();
            subject().commit(Write.update(wholeRows, new Row(1, 1, "only the note")));
            subject().commit(Write.update(wholeRows, Row.of(1, 2)));

            assertThat(tap.take(1).get(0).value().toMap()).containsEntry("version", 2L);
        }
    }
}
