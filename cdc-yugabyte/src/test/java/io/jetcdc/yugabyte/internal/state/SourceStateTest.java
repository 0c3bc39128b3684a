package io.jetcdc.yugabyte.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.row.TableId;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SourceStateTest {
    private static final TableColumns TABLE = new TableColumns(
            "table",
            new TableId("shop", "public", "örders"),
            3,
            List.of(new TableColumns.Attribute("id", 20, true), new TableColumns.Attribute("note", 25, false)));
    private static final TabletState PLANNED =
            TabletState.planned("stream", new Tablet("parent", "", "8000"), TableState.planned(TABLE, true));
    private static final TabletState CHILD = PLANNED.withTables(List.of(new TableState(
                    TABLE,
                    TableState.Phase.SNAPSHOT,
                    TabletPosition.of(2, 7, 1L << 62),
                    ByteString.copyFromUtf8("next"))))
            .at(
                    new TabletPosition(2, 61, 6740254233699799039L, Map.of("a", 5, "b", Integer.MAX_VALUE)),
                    6740254233699799050L,
                    List.of(new TabletState.Held("open", List.of(ByteString.copyFromUtf8("record")))))
            .child(new Tablet("child", "4000", "8000"));
    private static final SourceState STATE =
            new SourceState(4, "stream", "PG_FULL", List.of("other"), List.of(PLANNED, CHILD));

    @Test
    void versionOneStillOpensAndIsStillWritten() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/golden/yugabyte-source-state-v1.bin")) {
            byte[] golden = in.readAllBytes();
            assertThat(SourceState.decode(golden)).isEqualTo(STATE);
            assertThat(STATE.encode()).isEqualTo(golden);
        }
    }

    @Test
    void laterVersionAndCutBytesAreRefused() {
        byte[] bytes = STATE.encode();
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> SourceState.decode(cut)).isInstanceOf(CdcException.class);
        }
        bytes[0] = 2;
        assertThatThrownBy(() -> SourceState.decode(bytes)).hasMessageContainingAll("version 2", "Remedy");
    }

    @Test
    void mergeDropsStaleCopiesAndSplitParents() {
        TabletState other =
                TabletState.planned("stream", new Tablet("other", "8000", ""), TableState.planned(TABLE, true));
        TabletState ahead = other.at(TabletPosition.of(1, 9, 9), 9, List.of());
        byte[] stale = STATE.with(List.of(PLANNED, other)).encode();
        byte[] newer = new SourceState(5, "stream", "PG_FULL", List.of(), List.of(ahead, CHILD)).encode();
        for (List<byte[]> saved : List.of(List.of(stale, newer), List.of(newer, stale))) {
            assertThat(SourceState.merge(saved))
                    .isEqualTo(new SourceState(6, "stream", "PG_FULL", List.of(), List.of(CHILD, ahead)));
        }
    }
}
