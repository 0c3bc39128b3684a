package io.jetcdc.cli.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The secret that every request to the API must bear. */
public final class ApiToken {
    private static final String VARIABLE = "JET_CDC_TOKEN";
    private static final String SCHEME = "Bearer ";
    private static final int RANDOM_BYTES = 24;

    private final byte[] token;
    private final String origin;

    private ApiToken(String text, String origin) {
        String plain = text.replace("\uFEFF", "").strip();
        if (!plain.matches("[!-~]{16,1000}")) {
            throw new IllegalArgumentException(
                    "The token in " + origin + " must be 16 to 1,000 ASCII characters without spaces");
        }
        this.token = plain.getBytes(UTF_8);
        this.origin = origin;
    }

    /** Takes the given file's token, else the environment's, else that of {@code own}, which is made if missing. */
    public static ApiToken load(@Nullable Path given, Path own) {
        String variable = System.getenv(VARIABLE);
        if (given == null && variable != null) {
            return new ApiToken(variable, VARIABLE);
        } else if (given != null && !Files.isRegularFile(given)) {
            throw new IllegalArgumentException("--token-file: there is no file " + given);
        }
        Path file = given != null ? given : own;
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[RANDOM_BYTES];
                new SecureRandom().nextBytes(random);
                PrivateFiles.write(file, HexFormat.of().formatHex(random) + "\n");
            }
            return new ApiToken(Files.readString(file), file.toString());
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The API's token cannot be kept in " + file + ": " + e + ".",
                    "let the member's user read and write there, choose another --state, or set " + VARIABLE + ".");
        }
    }

    /** Returns where the token is, for the log. */
    String origin() {
        return origin;
    }

    boolean isIn(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        token, authorization.substring(SCHEME.length()).strip().getBytes(UTF_8));
    }
}
