package io.jetcdc.internal.transform;

import static com.hazelcast.jet.impl.JetEvent.jetEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.test.TestInbox;
import com.hazelcast.jet.core.test.TestOutbox;
import com.hazelcast.jet.core.test.TestProcessorContext;
import com.hazelcast.jet.datamodel.Tuple2;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Restores the transforms from golden files. The test kit runs them in jobs. */
class SavedTransformsTest {
    static final SerializationService SERIALIZATION = new DefaultSerializationServiceBuilder().build();

    private final TestOutbox outbox = new TestOutbox(10);

    static ChangeRecord record(Operation operation, String transaction, long index, long sequence) {
        TableSchema schema = new TableSchema(new TableId("d", "d", "t"), List.of());
        Provenance from = new Provenance("", 7, transaction, null, null, null, "r", null, 0);
        return new RowChange(operation, schema, null, null, 5, sequence, index, from, null, false);
    }

    @Test
    void openTransactionIsRestoredAndWhatIsRepeatedAtLeastOnceIsDropped() throws Exception {
        Processor grouper = new TransactionGrouper(10);
        grouper.init(outbox, new TestProcessorContext().setProcessingGuarantee(ProcessingGuarantee.AT_LEAST_ONCE));
        restore(grouper, golden("transactions-state-v1.bin"));
        ChangeRecord first = record(Operation.TRUNCATE, "b", 0, 3);

        grouper.process(
                0,
                new TestInbox(
                        List.of(record(Operation.COMMIT, "a", 1, 2), first, record(Operation.COMMIT, "b", 1, 4))));

        assertThat(outbox.<Object>queue(0)).containsExactly(List.of(first));
    }

    @Test
    void waitingChangeIsRestoredWithItsTimestampAndDetails() throws Exception {
        Processor joiner = new RequestJoiner("map", "", 1);
        joiner.init(outbox, new TestProcessorContext());
        restore(joiner, golden("request-join-state-v1.bin"));

        assertThat(joiner.complete()).isTrue();
        assertThat(outbox.<Object>queue(0))
                .containsExactly(jetEvent(5, Tuple2.tuple2(record(Operation.TRUNCATE, "b", 0, 3), "ann")));
    }

    @Test
    void laterVersionIsRefused() {
        assertThatThrownBy(() -> restore(new TransactionGrouper(1), List.of(2)))
                .hasMessageContainingAll("format version 2", "Remedy");
    }

    private static void restore(Processor processor, Object state) {
        processor.restoreFromSnapshot(new TestInbox(List.of(Map.entry(7L, state))));
    }

    private Object golden(String name) throws IOException {
        try (InputStream file = getClass().getResourceAsStream("/golden/" + name)) {
            return SERIALIZATION.toObject(new HeapData(file.readAllBytes()));
        }
    }
}
