package io.jetcdc.testkit.server;

import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** Files that may not be copied into the project, found in the folder named by {@code -Djetcdc.shared}. */
public final class SharedFiles {

    private SharedFiles() {}

    /** Returns a file such as {@code samples/northwind.sql}, or {@linkplain Skip skips} the test. */
    public static Path get(String relativePath) {
        String folder = System.getProperty("jetcdc.shared", "");
        if (folder.isEmpty()) {
            // Not even a strict build can have what the project does not hold.
            throw new TestAbortedException("Set -Djetcdc.shared to the folder that holds " + relativePath);
        }
        Path file = Path.of(folder, relativePath);
        Skip.unless(Files.exists(file), file + " does not exist");
        return file;
    }
}
