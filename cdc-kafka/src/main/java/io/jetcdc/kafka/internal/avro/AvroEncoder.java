package io.jetcdc.kafka.internal.avro;

import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.format.Envelope;
import io.jetcdc.kafka.internal.format.TableEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Our own Avro, each message in an {@link AvroFrame}. */
public final class AvroEncoder implements TableEncoder {

    private static final int MAX_KEPT_BYTES = 16 * 1024;

    private interface Writing {
        void run() throws IOException;
    }

    private final TableSchema schema;
    private final AvroType[] types;
    private final int keyFields;
    private final byte[] keyHeader;
    private final byte[] valueHeader;
    private final byte[][] heads = new byte[Operation.values().length][];
    private final Map<String, @Nullable String> exact = new LinkedHashMap<>();
    private ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private BinaryEncoder out = EncoderFactory.get().binaryEncoder(buffer, null);
    private @Nullable Provenance provenance;
    private byte[] provenanceBytes = new byte[0];

    /**
     * Registers the table's schemas. On a {@code shared} topic each table has subjects of its own. A schema without columns
     * serves for markers alone, which fit any version, so it takes the latest.
     */
    public AvroEncoder(TableSchema schema, String topic, boolean shared, Registry registry) {
        this.schema = schema;
        this.types = schema.columns().stream().map(AvroType::of).toArray(AvroType[]::new);
        Schema value = AvroSchemas.value(schema);
        Schema key = AvroSchemas.key(schema);
        TableId id = schema.id();
        boolean described = types.length > 0;
        int valueId = registry.idOf(topic + "-" + (shared ? value.getFullName() : "value"), value, id, described);
        int keyId = registry.idOf(topic + "-" + (shared ? key.getFullName() : "key"), key, id, described);
        valueHeader = AvroFrame.header(valueId);
        keyHeader = AvroFrame.header(keyId);
        keyFields = described
                ? schema.keySize()
                : registry.schema(keyId).getFields().size() - 1;
        for (Operation operation : Operation.values()) {
            heads[operation.ordinal()] = encode(() -> {
                out.writeFixed(valueHeader);
                writeOptional(operation.code());
                out.writeString(id.database());
                out.writeString(id.schema());
                out.writeString(id.table());
            });
        }
    }

    @Override
    public byte @Nullable [] key(@Nullable Object[] row) {
        if (schema.keySize() == 0) {
            return null;
        }
        return encode(() -> {
            out.writeFixed(keyHeader);
            boolean allFit = true;
            for (int n = 0; n < schema.keySize(); n++) {
                int column = schema.keyColumn(n);
                boolean fits = types[column].fits(row[column]);
                types[column].write(out, fits ? row[column] : null);
                allFit &= fits;
            }
            writeOptional(allFit ? null : JsonValues.toJson(Arrays.asList(schema.keyOf(row))));
        });
    }

    @Override
    public byte[] markerKey(Operation operation) {
        return labelled(operation.code());
    }

    @Override
    public byte[] uniqueKey() {
        return labelled(UUID.randomUUID().toString());
    }

    @Override
    public String keyForm() {
        return schema.keySize() == 0 ? "" : "schema " + AvroFrame.schemaId(keyHeader);
    }

    @Override
    public boolean adopt(byte[] key) {
        return AvroFrame.isOne(key) && AvroFrame.schemaId(key) == AvroFrame.schemaId(keyHeader);
    }

    private byte[] labelled(@Nullable String label) {
        return encode(() -> {
            out.writeFixed(keyHeader);
            for (int n = 0; n < keyFields; n++) {
                out.writeIndex(0);
            }
            writeOptional(label);
        });
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A short cut: neighbouring records share one instance.
    public byte[] value(RowChange change) {
        if (change.provenance() != provenance) {
            provenance = change.provenance();
            provenanceBytes = encode(() -> writeProvenance(change));
        }
        return encode(() -> {
            out.writeFixed(heads[change.operation().ordinal()]);
            out.writeLong(change.timestamp());
            out.writeLong(change.sequenceValue());
            out.writeLong(change.transactionIndex());
            out.writeBoolean(change.superseded());
            out.writeFixed(provenanceBytes);
            writeRow(Envelope.BEFORE, change.before());
            writeRow(Envelope.AFTER, change.after());
            writeExact();
        });
    }

    private void writeProvenance(RowChange change) throws IOException {
        out.writeLong(change.sequenceSource());
        writeOptional(change.transactionId());
        writeOptional(change.position());
        Long thread = change.threadId();
        out.writeIndex(thread == null ? 0 : 1);
        if (thread != null) {
            out.writeLong(thread);
        }
        writeOptional(change.statement());
        writeOptional(change.requestId());
        out.writeLong(change.provenance().refresh());
        Tablet tablet = change.tablet();
        out.writeIndex(tablet == null ? 0 : 1);
        if (tablet != null) {
            List<String> parts = List.of(tablet.id(), tablet.keyRangeStart(), tablet.keyRangeEnd());
            out.writeArrayStart();
            out.setItemCount(parts.size());
            for (String part : parts) {
                out.startItem();
                out.writeString(part);
            }
            out.writeArrayEnd();
        }
    }

    /** A value that was not sent or does not fit its type is null in the row, and listed as exact. */
    private void writeRow(String side, @Nullable Object @Nullable [] row) throws IOException {
        out.writeIndex(row == null ? 0 : 1);
        for (int i = 0; row != null && i < row.length; i++) {
            Object value = row[i];
            boolean fits = types[i].fits(value);
            types[i].write(out, fits ? value : null);
            if (!fits) {
                exact.put(
                        side + schema.columns().get(i).name(), value == Absent.VALUE ? null : JsonValues.toJson(value));
            }
        }
    }

    private void writeExact() throws IOException {
        out.writeMapStart();
        out.setItemCount(exact.size());
        for (Map.Entry<String, @Nullable String> entry : exact.entrySet()) {
            out.startItem();
            out.writeString(entry.getKey());
            writeOptional(entry.getValue());
        }
        out.writeMapEnd();
        exact.clear();
    }

    private void writeOptional(@Nullable String text) throws IOException {
        out.writeIndex(text == null ? 0 : 1);
        if (text != null) {
            out.writeString(text);
        }
    }

    private byte[] encode(Writing writing) {
        try {
            writing.run();
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] bytes = buffer.toByteArray();
        buffer.reset();
        // There is an encoder for each table, so none may keep the room that one large row needed.
        if (bytes.length > MAX_KEPT_BYTES) {
            buffer = new ByteArrayOutputStream();
            out = EncoderFactory.get().binaryEncoder(buffer, out);
        }
        return bytes;
    }
}
