package io.jetcdc.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.internal.capture.PendingReads.Refresh;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link Checkpoint}: a version byte, a mark, then its fields in order, deflated. */
final class CheckpointFormat {
    private static final byte VERSION = 2;
    private static final byte[] MARK = "sql".getBytes(UTF_8);
    private static final int HEADER = 1 + MARK.length;

    private CheckpointFormat() {}

    static <P> byte[] write(Checkpoint<P> checkpoint) {
        try {
            ByteArrayOutputStream fields = new ByteArrayOutputStream();
            new Writer(new DataOutputStream(fields)).checkpoint(checkpoint);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            bytes.write(VERSION);
            bytes.write(MARK);
            Deflater deflater = new Deflater(Deflater.BEST_SPEED);
            try (DeflaterOutputStream deflated = new DeflaterOutputStream(bytes, deflater)) {
                fields.writeTo(deflated);
            } finally {
                deflater.end();
            }
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the column lists to assume for version 1, which did not save them. */
    static <P> Checkpoint<P> read(Dialect<P> dialect, byte[] bytes, NameFilter columns) {
        if (bytes.length < HEADER
                || bytes[0] < 1
                || bytes[0] > VERSION
                || !Arrays.equals(bytes, 1, HEADER, MARK, 0, MARK.length)) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved state was written by another kind of source, another engine or a later"
                            + " release of Jet CDC.",
                    "resume with that one, or start the job without saved state.");
        }
        try (InflaterInputStream inflated =
                new InflaterInputStream(new ByteArrayInputStream(bytes, HEADER, bytes.length - HEADER))) {
            // Reading to the end checks the checksum before any length is trusted.
            return new Reader(new DataInputStream(new ByteArrayInputStream(inflated.readAllBytes())), bytes[0], columns)
                    .checkpoint(dialect);
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved state is damaged.",
                    "start the job without saved state.",
                    e);
        }
    }

    private interface Write<T> {
        void write(T value) throws IOException;
    }

    private interface Read<T> {
        T read() throws IOException;
    }

    private record Writer(DataOutputStream out) {

        <P> void checkpoint(Checkpoint<P> checkpoint) throws IOException {
            CaptureState<P> state = checkpoint.state();
            out.writeBoolean(state != null);
            if (state != null) {
                state(checkpoint.dialect(), state);
            }
            out.writeLong(checkpoint.revision());
            list(checkpoint.progress(), progress -> {
                table(progress.slot().table());
                out.writeInt(progress.slot().index());
                list(progress.ranges(), this::range);
            });
        }

        private <P> void state(Dialect<P> dialect, CaptureState<P> state) throws IOException {
            out.writeLong(state.lineage());
            out.writeLong(state.revision());
            filter(state.filter().schemas());
            filter(state.filter().tables());
            filter(state.filter().columns());
            list(state.known(), this::table);
            mark(dialect, state.mark());
            list(state.plan().tables().entrySet(), entry -> {
                table(entry.getKey());
                list(entry.getValue(), this::range);
            });
            pending(state.pending());
        }

        private void pending(PendingReads pending) throws IOException {
            PendingReads.Reading current = pending.current();
            out.writeBoolean(current != null);
            if (current != null) {
                refresh(current.refresh());
                key(current.cursor());
                value(current.keyOrder());
                value(current.keyShape());
            }
            list(pending.queue().values(), this::refresh);
            out.writeLong(pending.started());
            list(pending.openBrackets(), this::table);
        }

        private void refresh(Refresh refresh) throws IOException {
            table(refresh.table());
            out.writeBoolean(refresh.first());
            list(refresh.requests(), this::value);
        }

        private <P> void mark(Dialect<P> dialect, LogMark<P> mark) throws IOException {
            value(dialect.encode(mark.position()));
            out.writeLong(mark.time());
            out.writeLong(mark.sequence());
            value(mark.transaction());
            list(mark.rowsRead().entrySet(), entry -> {
                table(entry.getKey());
                out.writeLong(entry.getValue());
            });
            out.writeLong(mark.records());
        }

        private void range(Range range) throws IOException {
            key(range.upTo());
            value(range.keyOrder());
            value(range.view());
            out.writeLong(range.sequence());
            out.writeBoolean(range.truncateFirst());
            out.writeLong(range.estimatedRows());
        }

        private void filter(NameFilter filter) throws IOException {
            list(filter.include(), pattern -> value(pattern.pattern()));
            list(filter.exclude(), pattern -> value(pattern.pattern()));
        }

        private void table(TableId table) throws IOException {
            value(table.database());
            value(table.schema());
            value(table.table());
        }

        private void key(@Nullable Object @Nullable [] key) throws IOException {
            value(key == null ? null : Arrays.asList(key));
        }

        private void value(@Nullable Object value) throws IOException {
            ValueCodec.write(out, value);
        }

        private <T> void list(Collection<T> items, Write<T> element) throws IOException {
            out.writeInt(items.size());
            for (T item : items) {
                element.write(item);
            }
        }
    }

    private record Reader(DataInputStream in, int version, NameFilter columns) {

        <P> Checkpoint<P> checkpoint(Dialect<P> dialect) throws IOException {
            CaptureState<P> state = in.readBoolean() ? state(dialect) : null;
            long revision = in.readLong();
            List<Progress> progress = list(() -> new Progress(new Slot(table(), in.readInt()), list(this::range)));
            return new Checkpoint<>(dialect, state, revision, progress, 0);
        }

        private <P> CaptureState<P> state(Dialect<P> dialect) throws IOException {
            return new CaptureState<>(
                    in.readLong(),
                    in.readLong(),
                    new TableFilter(filter(), filter(), version == 1 ? columns : filter()),
                    new LinkedHashSet<>(list(this::table)),
                    mark(dialect),
                    new SnapshotPlan(byTable(() -> list(this::range))),
                    version == 1 ? pendingOfVersion1() : pending());
        }

        private PendingReads pending() throws IOException {
            PendingReads.Reading current = in.readBoolean()
                    ? new PendingReads.Reading(refresh(), key(), optionalText(), optionalText())
                    : null;
            Map<TableId, Refresh> queue = new LinkedHashMap<>();
            list(this::refresh).forEach(refresh -> queue.put(refresh.table(), refresh));
            return new PendingReads(current, queue, in.readLong(), new LinkedHashSet<>(list(this::table)));
        }

        private Refresh refresh() throws IOException {
            return new Refresh(table(), in.readBoolean(), new TreeSet<>(list(this::text)));
        }

        /** It holds the tables that appeared, then the refreshes with the current one first, then how many had ended. */
        private PendingReads pendingOfVersion1() throws IOException {
            List<TableId> appeared = list(this::table);
            List<PendingReads.Reading> refreshes = list(() ->
                    new PendingReads.Reading(new Refresh(table(), false, Set.of(text())), key(), optionalText(), null));
            PendingReads pending = new PendingReads(
                    refreshes.isEmpty() ? null : refreshes.get(0), Map.of(), in.readLong() + 1, Set.of());
            for (PendingReads.Reading later : refreshes.stream().skip(1).toList()) {
                pending = pending.with(
                        List.of(later.table()),
                        table -> false,
                        later.refresh().requests().iterator().next());
            }
            // A reading had no SYNC_BEGIN, so one under way starts over with one.
            return pending.startedOver(false).with(appeared, table -> false, PendingReads.AUTOMATIC);
        }

        private <P> LogMark<P> mark(Dialect<P> dialect) throws IOException {
            return new LogMark<>(
                    dialect.decode((byte[]) Objects.requireNonNull(ValueCodec.read(in))),
                    in.readLong(),
                    in.readLong(),
                    optionalText(),
                    byTable(in::readLong),
                    in.readLong());
        }

        private Range range() throws IOException {
            return new Range(key(), optionalText(), optionalText(), in.readLong(), in.readBoolean(), in.readLong());
        }

        private NameFilter filter() throws IOException {
            Read<Pattern> pattern = () -> NameFilter.pattern(text());
            return new NameFilter(list(pattern), list(pattern));
        }

        private TableId table() throws IOException {
            return new TableId(text(), text(), text());
        }

        private @Nullable Object @Nullable [] key() throws IOException {
            return ValueCodec.read(in) instanceof List<?> values ? values.toArray() : null;
        }

        private String text() throws IOException {
            return Objects.requireNonNull(optionalText());
        }

        private @Nullable String optionalText() throws IOException {
            return (String) ValueCodec.read(in);
        }

        private <T> Map<TableId, T> byTable(Read<T> value) throws IOException {
            Map<TableId, T> map = new LinkedHashMap<>();
            list(() -> Map.entry(table(), value.read())).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
            return map;
        }

        private <T> List<T> list(Read<T> element) throws IOException {
            List<T> items = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                items.add(element.read());
            }
            return List.copyOf(items);
        }
    }
}
