package io.jetcdc.postgres.internal.position;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The stored form of a position. */
public final class PositionFormat {
    private static final int VERSION = 2;

    private PositionFormat() {}

    public static byte[] encode(WalPosition position) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeLong(position.systemId());
            out.writeInt(position.timeline());
            out.writeLong(position.lsn());
            out.writeInt(position.publication());
            WalPosition.StartTime startTime = position.startTime();
            out.writeBoolean(startTime != null);
            if (startTime != null) {
                out.writeLong(startTime.millis());
                out.writeBoolean(startTime.covered());
            }
            Wire.writeCount(out, position.tables().size());
            for (KnownTable table : new TreeMap<>(position.tables()).values()) {
                writeTable(out, table);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static WalPosition decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            int version = in.readUnsignedByte();
            if (version < 1 || version > VERSION) {
                throw new CdcException(
                        CdcException.Kind.SAVED_STATE,
                        "The saved PostgreSQL position has format " + version + ", and this release reads up to "
                                + VERSION + ".",
                        "resume with the release and the kind of source that saved it.");
            }
            WalPosition position = new WalPosition(
                    in.readLong(),
                    in.readInt(),
                    in.readLong(),
                    in.readInt(),
                    in.readBoolean() ? new WalPosition.StartTime(in.readLong(), in.readBoolean()) : null,
                    readTables(in, version));
            if (in.available() > 0) {
                throw Wire.damaged("bytes follow its end");
            }
            return position;
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved PostgreSQL position is damaged.",
                    "start the job without saved state.",
                    e);
        }
    }

    private static void writeTable(DataOutput out, KnownTable table) throws IOException {
        out.writeInt(table.oid());
        writeSchema(out, table.schema());
        out.writeBoolean(table.partitioned());
        out.writeLong(table.since());
        writeNumbers(out, table.key());
        writeDefinition(out, table.definition());
        out.writeInt(table.truncatedBy());
        out.writeBoolean(table.broken());
    }

    private static void writeDefinition(DataOutput out, TableDefinition table) throws IOException {
        writeNumbers(out, table.keyNumbers());
        Wire.writeString(out, table.membership());
        Wire.writeCount(out, table.partitions().size());
        for (Map.Entry<Integer, TableDefinition.Storage> partition : new TreeMap<>(table.partitions()).entrySet()) {
            out.writeInt(partition.getKey());
            out.writeInt(partition.getValue().file());
            out.writeInt(partition.getValue().attachedBy());
        }
        Wire.writeCount(out, table.columns().size());
        for (KnownColumn column : table.columns()) {
            Wire.writeCount(out, column.number());
            Wire.writeString(out, column.name());
            Wire.writeLong(out, column.type());
            Wire.writeLong(out, column.modifier());
            out.writeInt(column.version());
            out.writeBoolean(column.unlogged());
            Wire.writeNullableString(out, column.meaning());
            Wire.writeCount(out, column.labels().size());
            for (Map.Entry<String, Integer> label : new TreeMap<>(column.labels()).entrySet()) {
                Wire.writeString(out, label.getKey());
                out.writeInt(label.getValue());
            }
            Wire.writeString(out, column.excludedAs());
        }
        out.writeInt(table.keyIndex());
        out.writeInt(table.file());
        out.writeInt(table.placedBy());
    }

    private static Map<Integer, KnownTable> readTables(DataInput in, int version) throws IOException {
        Map<Integer, KnownTable> tables = new HashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            KnownTable table = new KnownTable(
                    in.readInt(),
                    readSchema(in),
                    in.readBoolean(),
                    in.readLong(),
                    readNumbers(in),
                    readDefinition(in, version),
                    in.readInt(),
                    in.readBoolean());
            if (table.key().size() != table.schema().keySize()) {
                throw Wire.damaged("a key has two sizes");
            }
            tables.put(table.oid(), table);
        }
        return tables;
    }

    private static TableDefinition readDefinition(DataInput in, int version) throws IOException {
        List<Integer> keyNumbers = readNumbers(in);
        String membership = Wire.readString(in);
        Map<Integer, TableDefinition.Storage> partitions = new HashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            partitions.put(in.readInt(), new TableDefinition.Storage(in.readInt(), in.readInt()));
        }
        List<KnownColumn> columns = new ArrayList<>();
        int file = 0;
        for (int left = Wire.readCount(in); left > 0; left--) {
            columns.add(readColumn(in, version));
            if (version == 1) {
                // It kept the table's file with each column.
                file = in.readInt();
            }
        }
        return version == 1
                ? new TableDefinition(keyNumbers, 0, membership, file, 0, partitions, columns)
                : new TableDefinition(
                        keyNumbers, in.readInt(), membership, in.readInt(), in.readInt(), partitions, columns);
    }

    private static KnownColumn readColumn(DataInput in, int version) throws IOException {
        return new KnownColumn(
                Wire.readCount(in),
                Wire.readString(in),
                Wire.readInt(in),
                Wire.readInt(in),
                in.readInt(),
                version > 1 && in.readBoolean(),
                version > 1 ? Wire.readNullableString(in) : null,
                version > 1 ? readLabels(in) : Map.of(),
                version > 1 ? Wire.readString(in) : "");
    }

    private static Map<String, Integer> readLabels(DataInput in) throws IOException {
        Map<String, Integer> labels = new HashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            labels.put(Wire.readString(in), in.readInt());
        }
        return labels;
    }

    private static void writeSchema(DataOutput out, TableSchema schema) throws IOException {
        Wire.writeString(out, schema.id().database());
        Wire.writeString(out, schema.id().schema());
        Wire.writeString(out, schema.id().table());
        Wire.writeCount(out, schema.columns().size());
        for (Column column : schema.columns()) {
            Wire.writeString(out, column.name());
            out.writeByte(column.type().ordinal());
            out.writeBoolean(column.array());
            Wire.writeString(out, column.sqlType());
            Wire.writeLong(out, column.precision());
            Wire.writeLong(out, column.scale());
        }
        writeNumbers(
                out,
                IntStream.range(0, schema.keySize()).mapToObj(schema::keyColumn).toList());
    }

    private static TableSchema readSchema(DataInput in) throws IOException {
        TableId id = new TableId(Wire.readString(in), Wire.readString(in), Wire.readString(in));
        List<Column> columns = new ArrayList<>();
        ValueType[] types = ValueType.values();
        for (int left = Wire.readCount(in); left > 0; left--) {
            columns.add(new Column(
                    Wire.readString(in),
                    types[below(types.length, in.readUnsignedByte())],
                    in.readBoolean(),
                    Wire.readString(in),
                    Wire.readInt(in),
                    Wire.readInt(in)));
        }
        int[] key = readNumbers(in).stream().mapToInt(Integer::intValue).toArray();
        for (int index : key) {
            below(columns.size(), index);
        }
        return new TableSchema(id, columns, key);
    }

    private static int below(int limit, int index) throws IOException {
        if (index >= limit) {
            throw Wire.damaged("an index is out of range");
        }
        return index;
    }

    private static void writeNumbers(DataOutput out, List<Integer> numbers) throws IOException {
        Wire.writeCount(out, numbers.size());
        for (int number : numbers) {
            Wire.writeCount(out, number);
        }
    }

    private static List<Integer> readNumbers(DataInput in) throws IOException {
        List<Integer> numbers = new ArrayList<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            numbers.add(Wire.readCount(in));
        }
        return numbers;
    }
}
