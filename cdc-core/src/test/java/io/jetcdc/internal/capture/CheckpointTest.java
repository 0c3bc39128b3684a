package io.jetcdc.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.capture.PendingReads.Refresh;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.internal.spi.ViewPoint;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CheckpointTest {
    private static final TableId ORDERS = new TableId("shop", "public", "orders");
    private static final NameFilter COLUMNS = new NameFilter(List.of(), NameFilter.compile("columns", ".*\\.pin"));
    private static final Dialect<String> TEXT_POSITIONS = new Dialect<>() {
        @Override
        public Database<String> open(ILogger logger) {
            throw new UnsupportedOperationException();
        }

        @Override
        public byte[] encode(String position) {
            return position.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] position) {
            return new String(position, UTF_8);
        }

        @Override
        public ViewPoint<String> parseViewPoint(String text) {
            throw new UnsupportedOperationException();
        }
    };

    @Test
    void opensVersion1() throws IOException {
        // It had the table as one that appeared, and in its fifth refresh, which starts over.
        PendingReads migrated = new PendingReads(
                null,
                Map.of(ORDERS, new Refresh(ORDERS, false, Set.of(PendingReads.AUTOMATIC, "request"))),
                5,
                Set.of());
        assertOpens(golden(1), new Checkpoint<>(TEXT_POSITIONS, state(3).with(migrated), 3, sample().progress(), 0));
    }

    @Test
    void opensVersion2() throws IOException {
        assertOpens(sample().encode(), sample());
        assertOpens(golden(2), sample());
    }

    private byte[] golden(int version) throws IOException {
        return getClass()
                .getResourceAsStream("/golden/sql-source-state-v" + version + ".bin")
                .readAllBytes();
    }

    private static void assertOpens(byte[] bytes, Checkpoint<String> expected) {
        assertThat(CheckpointFormat.read(TEXT_POSITIONS, bytes, COLUMNS))
                .usingRecursiveComparison()
                .ignoringCollectionOrderInFields("state.known")
                .withEqualsForType((a, b) -> a.pattern().equals(b.pattern()) && a.flags() == b.flags(), Pattern.class)
                .isEqualTo(expected);
    }

    @Test
    void anyDamageIsReportedOrHarmless() {
        byte[] whole = sample().encode();
        for (int i = 0; i < whole.length; i++) {
            byte[] damaged = whole.clone();
            damaged[i] ^= 0x10;
            try {
                assertThat(CheckpointFormat.read(TEXT_POSITIONS, damaged, COLUMNS)
                                .encode())
                        .isEqualTo(whole);
            } catch (CdcException e) {
                assertThat(e).hasMessageContaining("Remedy");
            }
        }
        assertThatThrownBy(() -> CheckpointFormat.read(TEXT_POSITIONS, new byte[] {3, 's', 'q', 'l'}, COLUMNS))
                .hasMessageContaining("later release");
    }

    @Test
    void mergingKeepsTheNewestPlanAndOnlyItsProgress() {
        Progress stale = new Progress(new Slot(ORDERS, 0), List.of(read(new Object[] {100L, "x"}, "stale", 0)));
        List<byte[]> saved = List.of(
                new Checkpoint<>(TEXT_POSITIONS, state(2), 2, List.of(stale), 0).encode(),
                new Checkpoint<>(TEXT_POSITIONS, null, 2, List.of(stale), 0).encode(),
                sample().encode());

        CaptureState<String> merged = Checkpoint.merge(TEXT_POSITIONS, saved, COLUMNS);

        assertThat(merged.plan().ranges(ORDERS)).extracting(Range::view).containsExactly(null, "view", null);
        assertThat(merged.revision()).isGreaterThan(3);
        assertThat(merged.mark().sequence()).as("after every snapshot row").isEqualTo(51);
    }

    static Checkpoint<String> sample() {
        Progress progress = new Progress(
                new Slot(ORDERS, 1),
                List.of(read(new Object[] {150L, "é"}, "view", 50), new Range(null, "order", null, 50, true, 9)));
        return new Checkpoint<>(TEXT_POSITIONS, state(3), 3, List.of(progress), 0);
    }

    private static CaptureState<String> state(long revision) {
        NameFilter tables = new NameFilter(NameFilter.compile("tables", "public\\.o.*"), List.of());
        NameFilter schemas = new NameFilter(List.of(), NameFilter.compile("schemas", "audit"));
        return new CaptureState<>(
                -7,
                revision,
                new TableFilter(schemas, tables, COLUMNS),
                Set.of(ORDERS),
                new LogMark<>("0/16B3748", 1_700_000_000_000L, 42, "731", Map.of(ORDERS, 5L), 6),
                new SnapshotPlan(Map.of(
                        ORDERS,
                        List.of(
                                new Range(new Object[] {100L, "x"}, "order", null, 0, false, 100),
                                new Range(null, "order", null, 0, false, 100)))),
                new PendingReads(
                        new PendingReads.Reading(
                                new Refresh(ORDERS, true, Set.of("request")), new Object[] {1L, "a"}, "order", "shape"),
                        Map.of(ORDERS, new Refresh(ORDERS, false, Set.of(PendingReads.AUTOMATIC))),
                        4,
                        Set.of(ORDERS)));
    }

    private static Range read(Object[] upTo, String view, long sequence) {
        return new Range(upTo, "order", view, sequence, false, 0);
    }
}
