package io.jetcdc.internal.model.record;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.Serializer;
import com.hazelcast.nio.serialization.SerializerHook;
import com.hazelcast.nio.serialization.StreamSerializer;
import io.jetcdc.ColumnChange;
import io.jetcdc.SchemaChange;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.codec.Wire;
import java.io.DataOutput;
import java.io.IOException;

/** The hooks through which members and clients find our serializers, listed in {@code META-INF/services}. */
public final class RecordSerializers {
    /** "JCD" and a number: positive, as Hazelcast demands, and far from the small ids that users choose. */
    private static final int FIRST_TYPE_ID = 0x4A434400;

    private RecordSerializers() {}

    public static final class Changes extends Hook<RowChange> {
        public Changes() {
            super(RowChange.class, 1, RecordCodec::writeChange, RecordCodec::readChange);
        }
    }

    public static final class Parts extends Hook<RowPart> {
        public Parts() {
            super(RowPart.class, 2, RecordCodec::writePart, RecordCodec::readPart);
        }
    }

    public static final class ColumnChanges extends Hook<ColumnChange> {
        public ColumnChanges() {
            super(ColumnChange.class, 3, RecordCodec::writeColumnChange, RecordCodec::readColumnChange);
        }
    }

    public static final class SchemaChanges extends Hook<SchemaChange> {
        public SchemaChanges() {
            super(SchemaChange.class, 4, RecordCodec::writeSchemaChange, RecordCodec::readSchemaChange);
        }
    }

    public static final class Tablets extends Hook<Tablet> {
        public Tablets() {
            super(Tablet.class, 5, RecordCodec::writeTablet, RecordCodec::readTablet);
        }
    }

    /** A serializer that writes the format's version first, and its own hook. Numbers in use: 1 to 5. */
    public abstract static class Hook<T> implements SerializerHook<T>, StreamSerializer<T> {
        private final Class<T> type;
        private final int number;
        private final Writer<T> writer;
        private final Wire.Reader<T> reader;

        protected Hook(Class<T> type, int number, Writer<T> writer, Wire.Reader<T> reader) {
            this.type = type;
            this.number = number;
            this.writer = writer;
            this.reader = reader;
        }

        @Override
        public final Class<T> getSerializationType() {
            return type;
        }

        @Override
        public final Serializer createSerializer() {
            return this;
        }

        @Override
        public final boolean isOverwritable() {
            return false;
        }

        @Override
        public final int getTypeId() {
            return FIRST_TYPE_ID + number;
        }

        @Override
        public final void write(ObjectDataOutput out, T value) throws IOException {
            out.writeByte(version());
            writer.write(out, value);
        }

        @Override
        public final T read(ObjectDataInput in) throws IOException {
            Wire.readVersion(in, version(), "A change record");
            return reader.read(in);
        }

        private int version() {
            return type == RowChange.class ? RecordCodec.CHANGE_VERSION : RecordCodec.VERSION;
        }
    }

    /** Writes a value's body. */
    public interface Writer<T> {
        void write(DataOutput out, T value) throws IOException;
    }
}
