package io.jetcdc.kafka.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Fits the database's names into the few characters that topics and Avro allow. */
public final class LegalNames {

    private LegalNames() {}

    /** Replaces what is illegal with underscores. A changed name gets a suffix, so that two names stay two. */
    public static String legal(String name, Pattern illegal) {
        String replaced = illegal.matcher(name).replaceAll("_");
        return replaced.equals(name) ? name : replaced + suffix(name);
    }

    /** Returns an underscore and eight hexadecimal digits that depend on the name. */
    public static String suffix(String name) {
        CRC32 checksum = new CRC32();
        checksum.update(name.getBytes(UTF_8));
        return "_%08x".formatted(checksum.getValue());
    }
}
