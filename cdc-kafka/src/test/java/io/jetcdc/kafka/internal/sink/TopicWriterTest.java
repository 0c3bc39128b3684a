package io.jetcdc.kafka.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.kafka.Fixtures;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A crash at each step of the two-phase commit, which a fault in a running job would seldom hit. */
class TopicWriterTest {
    private static final TableSchema TABLE =
            new TableSchema(new TableId("d", "s", "t"), List.of(Column.of("id", ValueType.LONG, "bigint")), 0);

    private final String name = Topic.unique("writer");
    private final List<AutoCloseable> open = new ArrayList<>();
    private KafkaBroker broker = KafkaBroker.shared();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
        broker.close();
    }

    @Test
    void aPreparedTransactionIsCommittedByTheNextWriterAndALaterOneIsNot() {
        TopicWriter first = writer(null);
        PreparedTransaction checkpoint = prepare(first, 1);
        first.close();
        assertThat(committed()).isEmpty();

        TopicWriter second = writer(checkpoint);
        awaitCommitted(1L);
        checkpoint = prepare(second, 2);
        Wait.until("the commit", () -> second.finish(true));
        prepare(second, 3);
        second.close();

        TopicWriter third = writer(checkpoint);
        assertThat(new PositionTopic(settings()).states()).containsExactly(state(2));
        prepare(third, 4);
        Wait.until("the commit", () -> third.finish(true));
        awaitCommitted(1L, 2L, 4L);
    }

    @Test
    @Tag("matrix")
    void theSameHoldsWithTheTransactionsOfKafka3() {
        broker = KafkaBroker.createWithOldTransactions();
        aPreparedTransactionIsCommittedByTheNextWriterAndALaterOneIsNot();
    }

    @Test
    void aFailedCheckpointsRecordsAreCommittedWithTheNext() {
        TopicWriter writer = writer(null);
        prepare(writer, 1);
        writer.finish(false);
        PreparedTransaction checkpoint = prepare(writer, 2);
        writer.close();

        writer(checkpoint);
        awaitCommitted(1L, 2L);
        assertThat(new PositionTopic(settings()).states()).containsExactly(state(2));
    }

    @Test
    void aCheckpointWhoseTransactionWasAbortedStopsTheJob() {
        PreparedTransaction checkpoint = prepare(writer(null), 1);
        new PositionTopic(settings()).settle();

        assertThatThrownBy(() -> writer(checkpoint)).hasMessageContaining("does not have the records");
    }

    @Test
    void aCheckpointOlderThanKafkasStopsTheJob() {
        TopicWriter writer = writer(null);
        PreparedTransaction old = prepare(writer, 1);
        Wait.until("the commit", () -> writer.finish(true));
        prepare(writer, 2);
        Wait.until("the commit", () -> writer.finish(true));

        assertThatThrownBy(() -> writer(old)).hasMessageContaining("they would be repeated");
    }

    @Test
    void aRecordThatWasOvertakenStopsTheJob() {
        TopicWriter writer = writer(null);
        writer.write(insert(2));

        assertThatThrownBy(() -> writer.write(insert(1))).hasMessageContaining("setPreserveOrder(true)");
    }

    private PreparedTransaction prepare(TopicWriter writer, long id) {
        writer.write(insert(id));
        writer.note(new ExternalState.Part(0, 1, List.of(state(id))));
        Wait.until("the broker to have all", () -> writer.prepare() != null);
        return PreparedTransaction.decode(writer.prepare().encode());
    }

    /** Takes several chunks, and fewer each time. */
    private static byte[] state(long id) {
        byte[] state = new byte[(int) (5 - id) * CommitRecordChunks.CHUNK_BYTES];
        new Random(id).nextBytes(state);
        return state;
    }

    private static RowChange insert(long id) {
        return RowChange.of(Operation.INSERT, TABLE, null, new Object[] {id}, 0, id, Provenance.of("", 1));
    }

    private void awaitCommitted(Long... ids) {
        Wait.untilAsserted("the records", () -> assertThat(committed()).containsExactly(ids));
    }

    private List<Long> committed() {
        return new Topic(broker, name + ".s.t")
                .records().stream().map(ChangeRecord::sequenceValue).toList();
    }

    private TopicWriter writer(PreparedTransaction restored) {
        KafkaEndpoints destination = KafkaEndpoints.reach(settings(), null, true);
        open.add(destination);
        TopicWriter writer = TopicWriter.open(
                settings(),
                true,
                restored,
                destination,
                new JobSources(name, new JobStore(Fixtures.cluster().member(), 1), ""));
        open.add(writer);
        return writer;
    }

    private SinkSettings settings() {
        SinkOptions options = new SinkOptions();
        options.property("bootstrap.servers", broker.address());
        return options.settings(name);
    }
}
