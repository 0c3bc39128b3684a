package io.jetcdc.cli.internal;

import java.nio.file.Path;

/** The distribution's folder, which its script names; without the script, the working directory. */
final class Home {
    private Home() {}

    static Path resolve(String path) {
        return Path.of(System.getProperty("jet.cdc.home", "")).toAbsolutePath().resolve(path);
    }
}
