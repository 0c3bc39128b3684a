package io.jetcdc.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.SavedState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DebeziumStateTest {

    static DebeziumState sample(long serial) {
        return sample(serial, new DebeziumState.Restored(ByteBuffer.wrap(new byte[] {1, 2, 3})));
    }

    private static DebeziumState sample(long serial, SavedState guard) {
        TableId table = new TableId("shop", "shop", "orders");
        return new DebeziumState(
                serial,
                -5,
                42,
                1_700_000_000_000L,
                Map.of(Map.of("server", "s"), Map.of("file", "binlog.000002", "pos", 157L, "snapshot", false)),
                new DebeziumState.Delivered("binlog.000002:157", 3, true),
                List.of("{\"ddl\":\"CREATE TABLE orders (id INT)\"}"),
                Set.of(table),
                Map.of(table, Map.of("id", "INT")),
                guard);
    }

    @Test
    void opensTheGoldenFileAndStillWritesIt() throws IOException {
        assertThat(DebeziumState.restore(List.of(golden("debezium-state-v1.bin"))))
                .isEqualTo(sample(9, SavedState.NONE));
        byte[] golden = golden("debezium-state-v2.bin");
        assertThat(DebeziumState.restore(List.of(golden))).isEqualTo(sample(9));
        assertThat(sample(9).encode()).isEqualTo(golden);
    }

    @Test
    void newestCopyWins() {
        assertThat(DebeziumState.restore(List.of(
                        sample(2).encode(), sample(3).encode(), sample(1).encode())))
                .isEqualTo(sample(3));
    }

    @Test
    void stateOfTheDirectEngineOrOfALaterVersionIsRefused() throws IOException {
        byte[] direct = golden("sql-source-state-v1.bin");
        assertThatThrownBy(() -> DebeziumState.restore(List.of(direct))).hasMessageContaining("Another engine");
        byte[] later = sample(1).encode();
        later[0] = 3;
        assertThatThrownBy(() -> DebeziumState.restore(List.of(later))).hasMessageContaining("format version 3");
    }

    @Test
    void stateCutShortAnywhereIsRefused() {
        byte[] whole = sample(1).encode();
        for (int length = 0; length < whole.length; length++) {
            List<byte[]> cut = List.of(Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> DebeziumState.restore(cut)).isInstanceOf(CdcException.class);
        }
    }

    private byte[] golden(String name) throws IOException {
        try (InputStream file = getClass().getResourceAsStream("/golden/" + name)) {
            return file.readAllBytes();
        }
    }
}
