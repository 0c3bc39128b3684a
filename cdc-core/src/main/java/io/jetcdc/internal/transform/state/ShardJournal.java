package io.jetcdc.internal.transform.state;

import io.jetcdc.internal.model.codec.ByteSink;
import io.jetcdc.internal.model.codec.ByteSource;
import io.jetcdc.internal.model.codec.SchemaCodec;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableSchema;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a {@link RowShard}, as entries that rebuild it. They are cut into segments, which are written to a
 * map once, so a checkpoint holds only a {@link Manifest}. When most entries are outdated, a new generation starts with
 * one entry for each row.
 */
final class ShardJournal {
    private static final int SEGMENT_BYTES = 32 << 10;

    /** The most bytes that a checkpoint holds itself. */
    private static final int TAIL_BYTES = 512;

    // Stored data uses these tags.
    private static final int TABLE = 0;
    private static final int SCHEMA = 1;
    private static final int SET = 2;
    private static final int REMOVE = 3;
    private static final int SEEN = 4;
    private static final int BEGIN = 5;
    private static final int SETTLE = 6;

    private final int shard;
    private final @Nullable SegmentStore store;
    private final ByteSink tail = new ByteSink();
    private final Map<StoredTable, TableSchema> schemas = new HashMap<>();
    private final Map<SourceTable, Integer> numbers = new HashMap<>();
    private long generation = ThreadLocalRandom.current().nextLong();
    private int segments;
    private long checksum;
    private long entries;
    private @Nullable StoredTable current;

    /**
     * Where a shard's journal ends.
     *
     * @param checksum covers the segments, so that one that is lost, or written by a member that was cut off, shows
     */
    @SuppressWarnings("ArrayRecordComponent") // The tail is never changed, and manifests are not compared.
    record Manifest(long generation, int segments, long checksum, byte[] tail) {
        void write(DataOutput out) throws IOException {
            out.writeLong(generation);
            Wire.writeCount(out, segments);
            out.writeLong(checksum);
            Wire.writeBytes(out, tail);
        }

        static Manifest read(DataInput in) throws IOException {
            return new Manifest(in.readLong(), Wire.readCount(in), in.readLong(), Wire.readBytes(in));
        }

        List<String> keys(int shard) {
            return IntStream.range(0, segments)
                    .mapToObj(index -> SegmentStore.key(shard, generation, index))
                    .toList();
        }
    }

    /** Without a store, nothing is noted. */
    ShardJournal(int shard, @Nullable SegmentStore store) {
        this.shard = shard;
        this.store = store;
    }

    /** Returns the shard that a manifest describes, or null if a segment is lost or damaged. */
    static @Nullable RowShard load(int shard, SegmentStore store, Manifest manifest) {
        List<byte[]> segments = store.read(manifest.keys(shard));
        long checksum = 0;
        for (byte[] segment : segments) {
            checksum = next(checksum, segment);
        }
        if (segments.size() < manifest.segments || checksum != manifest.checksum) {
            return null;
        }
        ShardJournal journal = new ShardJournal(shard, store);
        RowShard rows = new RowShard(journal);
        journal.generation = manifest.generation;
        journal.segments = manifest.segments;
        journal.checksum = checksum;
        journal.tail.write(manifest.tail, 0, manifest.tail.length);
        List<StoredTable> tables = new ArrayList<>();
        try {
            for (byte[] segment : segments) {
                journal.replay(segment, rows, tables);
            }
            journal.replay(manifest.tail, rows, tables);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    void set(StoredTable table, Object key, StoredRow row) {
        if (store != null && !row.schema.equals(schemas.put(table, row.schema))) {
            add(table, SCHEMA, out -> SchemaCodec.write(out, row.schema));
        }
        add(table, SET, out -> {
            ValueCodec.write(out, key);
            Wire.writeBytes(out, row.bytes);
        });
    }

    void removed(StoredTable table, Object key) {
        add(table, REMOVE, out -> ValueCodec.write(out, key));
    }

    void seen(StoredTable table, Object key) {
        add(table, SEEN, out -> ValueCodec.write(out, key));
    }

    void began(StoredTable table) {
        add(table, BEGIN, out -> {});
    }

    void settled(StoredTable table) {
        add(table, SETTLE, out -> out.writeBoolean(table.whole));
    }

    /** Returns how many entries there are for each that a new generation would have. */
    double waste(long rows) {
        return entries / (rows + 64.0);
    }

    /** Starts a new generation. The store keeps the old one for as long as a checkpoint may need it. */
    void rewrite(Collection<StoredTable> tables) {
        if (store != null) {
            store.retire(new Manifest(generation, segments, checksum, tail.take()).keys(shard));
        }
        generation = ThreadLocalRandom.current().nextLong();
        segments = 0;
        checksum = 0;
        entries = 0;
        current = null;
        schemas.clear();
        numbers.clear();
        for (StoredTable table : tables) {
            settled(table);
            if (table.inReading) {
                setAll(table, true);
                began(table);
            }
            setAll(table, false);
        }
    }

    Manifest checkpoint() {
        if (tail.size() > TAIL_BYTES) {
            seal();
        }
        return new Manifest(generation, segments, checksum, tail.copy());
    }

    private void setAll(StoredTable table, boolean unseen) {
        table.rows()
                .filter(entry -> table.isUnseen(entry.getValue()) == unseen)
                .forEach(entry -> set(table, entry.getKey(), entry.getValue()));
    }

    private void add(StoredTable table, int tag, Wire.Writer fields) {
        if (store == null) {
            return;
        }
        if (table != current) {
            current = table;
            tail.write(TABLE);
            tail.append(out -> name(out, table.table));
        }
        tail.write(tag);
        tail.append(fields);
        entries++;
        if (tail.size() >= SEGMENT_BYTES) {
            seal();
        }
    }

    /** A table is named by its number, and the first time also in full. */
    private void name(DataOutput out, SourceTable table) throws IOException {
        Integer known = numbers.putIfAbsent(table, numbers.size());
        Wire.writeCount(out, known == null ? numbers.size() - 1 : known);
        if (known == null) {
            Wire.writeString(out, table.text());
        }
    }

    private void seal() {
        byte[] segment = tail.take();
        checksum = next(checksum, segment);
        Objects.requireNonNull(store).write(SegmentStore.key(shard, generation, segments++), segment);
    }

    private void replay(byte[] segment, RowShard rows, List<StoredTable> tables) throws IOException {
        DataInputStream in = new DataInputStream(new ByteSource(segment));
        for (int tag = in.read(); tag >= 0; tag = in.read()) {
            if (tag == TABLE) {
                int number = Wire.readCount(in);
                if (number == tables.size()) {
                    tables.add(rows.table(SourceTable.parse(Wire.readString(in))));
                    numbers.put(tables.get(number).table, number);
                }
                current = tables.get(number);
            } else {
                replay(tag, in, Objects.requireNonNull(current));
                entries++;
            }
        }
    }

    private void replay(int tag, DataInput in, StoredTable table) throws IOException {
        switch (tag) {
            case SCHEMA -> schemas.put(table, SchemaCodec.read(in));
            case SET -> {
                Object key = Objects.requireNonNull(ValueCodec.read(in));
                table.put(key, new StoredRow(Objects.requireNonNull(schemas.get(table)), Wire.readBytes(in)));
            }
            case REMOVE -> table.remove(Objects.requireNonNull(ValueCodec.read(in)));
            case SEEN -> {
                Object key = Objects.requireNonNull(ValueCodec.read(in));
                table.put(key, Objects.requireNonNull(table.get(key)));
            }
            case BEGIN -> table.begin();
            case SETTLE -> {
                table.inReading = false;
                table.whole = in.readBoolean();
            }
            default -> throw Wire.damaged(tag + " is not the tag of an entry");
        }
    }

    private static long next(long checksum, byte[] segment) {
        CRC32C crc = new CRC32C();
        crc.update(segment);
        return checksum * 0x9E37_79B9_7F4A_7C15L + crc.getValue();
    }
}
