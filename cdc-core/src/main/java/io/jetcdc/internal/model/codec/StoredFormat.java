package io.jetcdc.internal.model.codec;

import io.jetcdc.CdcException;
import java.io.DataInput;
import java.io.IOException;

/**
 * A format that outlives a release: a version byte, then fields in {@link Wire}'s encoding. Every new format is one.
 *
 * @param subject starts the messages about it
 * @param version the one that is written; all from 1 up to it are read
 */
public record StoredFormat(String subject, int version) {
    /** Reads the fields of a version. */
    public interface Reader<T> {
        T read(DataInput in, int version) throws IOException;
    }

    public byte[] write(Wire.Writer fields) {
        return Wire.toBytes(out -> {
            out.writeByte(version);
            fields.write(out);
        });
    }

    public <T> T read(byte[] bytes, Reader<T> fields) {
        DataInput in = Wire.input(bytes);
        try {
            int found = in.readUnsignedByte();
            if (found < 1 || found > version) {
                throw new CdcException(
                        CdcException.Kind.SAVED_STATE,
                        subject + " has format " + found + ", and this release reads up to format " + version + ".",
                        "use the release of Jet CDC that wrote it, or a newer one.");
            }
            return fields.read(in, found);
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE, subject + " is cut short or damaged.", "start without it.", e);
        }
    }
}
