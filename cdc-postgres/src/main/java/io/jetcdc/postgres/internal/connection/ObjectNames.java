package io.jetcdc.postgres.internal.connection;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.CRC32;

/** The names of what a source has on the server. */
public final class ObjectNames {
    public static final String APPLICATION = "jet-cdc ";

    private static final int MAX_BYTES = 63;
    private static final int CHECKSUM_LENGTH = 9;

    private ObjectNames() {}

    /** Returns the name of the slot and the publication. Slots belong to the whole server, hence the database. */
    public static String defaultFor(String source, String database) {
        String wanted = "jet_cdc_" + source + "_" + database;
        String legal = wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        if (legal.equals(wanted) && legal.length() <= MAX_BYTES) {
            return legal;
        }
        CRC32 checksum = new CRC32();
        checksum.update(wanted.getBytes(StandardCharsets.UTF_8));
        return legal.substring(0, Math.min(legal.length(), MAX_BYTES - CHECKSUM_LENGTH)) + "_"
                + HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    /** Returns a name of its own, with as much of a label as the server would show unchanged. */
    public static String newApplicationName(String label) {
        String id = UUID.randomUUID().toString();
        if (label.isBlank()) {
            return APPLICATION + id;
        }
        String suffix = " " + id.substring(id.lastIndexOf('-') + 1);
        String name = APPLICATION + label.replaceAll("[^ -~]|\\\\", "?");
        return name.substring(0, Math.min(name.length(), MAX_BYTES - suffix.length())) + suffix;
    }

    public static String requireSlot(String name) {
        if (!name.matches("[a-z0-9_]{1," + MAX_BYTES + "}")) {
            throw new IllegalArgumentException(
                    "A slot's name has 1 to 63 lower-case letters, digits and underscores, unlike '" + name + "'");
        }
        return name;
    }

    public static String requirePublication(String name) {
        if (name.isEmpty() || name.indexOf(0) >= 0 || name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw new IllegalArgumentException("A publication's name has 1 to 63 bytes, unlike '" + name + "'");
        }
        return name;
    }
}
