package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this release stores, which every later one must still read. */
public final class Golden {
    private Golden() {}

    public static byte[] bytes(String name) {
        try {
            return Files.readAllBytes(Path.of("src/test/resources/golden", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(String name) {
        return new String(bytes(name), UTF_8);
    }
}
