package io.jetcdc.cli.internal;

import io.jetcdc.testkit.server.Skip;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Programs that the tests tagged {@code tools} need. */
final class Tools {
    private Tools() {}

    static Path find(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> Skip.because(names[0] + " is not on the PATH"));
    }
}
