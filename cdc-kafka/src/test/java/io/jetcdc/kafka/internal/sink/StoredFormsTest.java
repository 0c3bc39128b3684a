package io.jetcdc.kafka.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.testkit.server.Golden;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a later release must not change: positions, checkpoints, and where a key's messages go. */
class StoredFormsTest {
    @Test
    void theGoldenPositionIsRead() {
        CommitRecord written = new CommitRecord(
                7,
                List.of(new byte[] {1, 2}),
                Map.of("t", 3),
                new TopicMessage("t", 1, new byte[] {4}, new byte[] {5}, true));
        Map<String, byte[]> topic = new HashMap<>();
        CommitRecordChunks.difference(new byte[0], written.encode(), topic::put);
        Map<String, byte[]> golden = Map.of(
                "head", Golden.bytes("position-v1-head.bin"), "chunk-0", Golden.bytes("position-v1-chunk-0.bin"));

        assertThat(topic).usingRecursiveComparison().isEqualTo(golden);
        assertThat(CommitRecord.decode(CommitRecordChunks.join("p", golden)))
                .usingRecursiveComparison()
                .isEqualTo(written);
        assertThatThrownBy(() -> CommitRecordChunks.join("p", Map.of("head", golden.get("head"))))
                .hasMessageContaining("holds no whole position");
    }

    @Test
    void theGoldenCheckpointIsRead() {
        byte[] golden = Golden.bytes("sink-state-v1.bin");
        assertThat(PreparedTransaction.decode(golden)).isEqualTo(new PreparedTransaction(7, 1000, (short) 3));

        golden[0] = 2;
        assertThatThrownBy(() -> PreparedTransaction.decode(golden)).hasMessageContaining("has format 2");
    }

    @Test
    void aKeyKeepsItsPartitionWhenItsColumnIsWidened() {
        TableSchema table =
                new TableSchema(new TableId("d", "s", "t"), List.of(Column.of("id", ValueType.INT, "int")), 0);
        Router.Route route = new Router.Route(table, "t", 8, null);

        assertThat(IntStream.range(0, 12)
                        .mapToObj(id -> route.partitionOf(new Object[] {id}))
                        .toList())
                .isEqualTo(IntStream.range(0, 12)
                        .mapToObj(id -> route.partitionOf(new Object[] {(long) id}))
                        .toList())
                .containsExactly(3, 4, 6, 7, 0, 2, 3, 5, 6, 7, 6, 7);
    }

    @Test
    void tablesWhoseNamesKafkaCannotHoldGetTopicsOfTheirOwn() {
        TopicPattern pattern = new TopicPattern("x.{schema}.{table}");

        assertThat(List.of("a b", "a_b", "a.b", "é".repeat(300), "é".repeat(299) + "è"))
                .map(table -> pattern.topicOf(new TableId("d", "s", table)))
                .doesNotHaveDuplicates()
                .contains("x.s.a_b")
                .allMatch(topic -> topic.matches("[\\w.]{1,249}"));
    }
}
