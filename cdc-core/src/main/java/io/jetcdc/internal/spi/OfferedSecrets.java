package io.jetcdc.internal.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files and environment variables that a member was told to offer as secrets. It reads no others. */
public final class OfferedSecrets {
    /** The system property that names a folder with a file for each secret. */
    public static final String FOLDER = "jet.cdc.secrets.folder";

    /** The system property that lists environment variables, with commas between them. */
    public static final String VARIABLES = "jet.cdc.secrets.variables";

    private static final int MAX_BYTES = 64 << 10;

    private OfferedSecrets() {}

    /** Returns a name that cannot lead out of the folder, or throws {@link IllegalArgumentException}. */
    public static String requireName(String name) {
        if (!name.matches("\\w[\\w.-]{0,199}")) {
            throw new IllegalArgumentException(
                    "A secret's name has up to 200 letters, digits, '_', '.' and '-', and starts with neither of the last two");
        }
        return name;
    }

    static String read(String name) {
        requireName(name);
        String folder = System.getProperty(FOLDER);
        if (folder != null && Files.isRegularFile(Path.of(folder, name))) {
            return read(name, Path.of(folder, name));
        }
        boolean offered =
                List.of(System.getProperty(VARIABLES, "").split("\\s*,\\s*")).contains(name);
        String value = offered ? System.getenv(name) : null;
        if (value == null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "A member offers no secret named '" + name + "'.",
                    "on every member, put a file of that name into the folder of 'member --secrets', or set that"
                            + " variable and name it in 'member --secret-env'.");
        }
        return value;
    }

    private static String read(String name, Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "The secret '" + name + "' is larger than 64 KiB.",
                        "put only the password into its file.");
            }
            // Editors add a byte-order mark and a last line end.
            return new String(bytes, UTF_8).replaceFirst("\\A\uFEFF", "").replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "A member cannot read the secret '" + name + "': " + e + ".",
                    "let the member's user read that file.");
        }
    }
}
