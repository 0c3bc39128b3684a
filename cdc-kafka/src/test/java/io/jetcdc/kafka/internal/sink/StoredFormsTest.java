package io.jetcdc.kafka.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.testkit.server.Golden;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a later release must not change: positions, checkpoints, and where a key's messages go. */
class StoredFormsTest {
    @Test
    void theGoldenPositionIsRead() {
        Map<String, byte[]> golden = Map.of(
                "head", Golden.bytes("position-v1-head.bin"), "chunk-0", Golden.bytes("position-v1-chunk-0.bin"));
        CommitRecord read = CommitRecord.decode(CommitRecordChunks.join("p", golden));
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields("inventory")
                .isEqualTo(new CommitRecord(
                        7,
                        List.of(new byte[] {1, 2}),
                        null,
                        new TopicMessage("t", 1, new byte[] {4}, new byte[] {5}, true, new byte[0])));
        assertThat(read.inventory().topics)
                .isEqualTo(Map.of("t", new Inventory.KnownTopic("", new KeyPlacement(3, false))));
        assertThatThrownBy(() -> CommitRecordChunks.join("p", Map.of("head", golden.get("head"))))
                .hasMessageContaining("holds no whole position");
    }

    @Test
    void theGoldenPositionOfFormat2IsWrittenAndRead() {
        Inventory inventory = new Inventory();
        inventory.lineage = 5;
        inventory.epoch = 9;
        inventory.layout = "layout";
        inventory.request = "id HEAL *";
        inventory.topics.put("t", new Inventory.KnownTopic("id", new KeyPlacement(3, true)));
        Inventory.KnownTable table = new Inventory.KnownTable("t");
        table.keyForm = 11;
        table.readingSince = 9;
        table.sweepBelow = 8;
        inventory.tables.put(new SourceTable("source", new TableId("d", "s", "t")), table);
        CommitRecord written = new CommitRecord(
                7,
                List.of(new byte[] {1, 2}),
                inventory,
                new TopicMessage("t", 1, new byte[] {4}, new byte[] {5}, true, new byte[] {6}));
        assertThat(HexFormat.of().formatHex(written.encode()))
                .isEqualTo(Golden.text("position-v2.hex").strip());
        assertThat(CommitRecord.decode(written.encode()))
                .usingRecursiveComparison()
                .isEqualTo(written);
    }

    @Test
    void theGoldenHeaderIsWrittenAndRead() {
        Stamp stamp = new Stamp(
                TableOwner.of("sink", new SourceTable("source", new TableId("d", "s", "t")), "cdc@db:5432"),
                -5,
                9,
                new KeyPlacement(3, false));
        assertThat(HexFormat.of().formatHex(stamp.encode()))
                .isEqualTo(Golden.text("header-v1.hex").strip());
        assertThat(Stamp.decode(stamp.encode())).isEqualTo(stamp);
    }

    @Test
    void theGoldenCheckpointIsRead() {
        byte[] golden = Golden.bytes("sink-state-v1.bin");
        assertThat(PreparedTransaction.decode(golden)).isEqualTo(new PreparedTransaction(7, 1000, (short) 3));

        golden[0] = 2;
        assertThatThrownBy(() -> PreparedTransaction.decode(golden)).hasMessageContaining("has format 2");
    }

    @Test
    void aTopicOfFormat1KeepsItsPlacement() {
        TableSchema table =
                new TableSchema(new TableId("d", "s", "t"), List.of(Column.of("id", ValueType.INT, "int")), 0);
        KeyPlacement placement = new KeyPlacement(8, false);

        assertThat(IntStream.range(0, 12)
                        .mapToObj(id -> placement.partitionOf(table, new Object[] {id}, new byte[0]))
                        .toList())
                .isEqualTo(IntStream.range(0, 12)
                        .mapToObj(id -> placement.partitionOf(table, new Object[] {(long) id}, new byte[0]))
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
                .allMatch(pattern::matches)
                .allMatch(topic -> topic.matches("[\\w.]{1,249}"));
    }
}
