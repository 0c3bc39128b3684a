package io.jetcdc.testkit.server;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole directory trees. */
final class Folders {

    interface Filler {
        void fill(Path folder) throws Exception;
    }

    private Folders() {}

    /** Fills the folder unless that was done before; safe against other JVMs and against a crash half-way. */
    static synchronized Path once(Path folder, Filler filler) {
        Path done = marker(folder);
        Path lock = folder.resolveSibling(folder.getFileName() + ".lock");
        Unchecked.run(() -> {
            Files.createDirectories(folder.getParent());
            try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
                channel.lock();
                if (!isFilled(folder)) {
                    Files.deleteIfExists(done);
                    delete(folder);
                    filler.fill(folder);
                    Files.createFile(done);
                }
            }
        });
        return folder;
    }

    static boolean isFilled(Path folder) {
        return Files.exists(marker(folder)) && Files.exists(folder);
    }

    private static Path marker(Path folder) {
        return folder.resolveSibling(folder.getFileName() + ".done");
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path path : list(from)) {
            Files.copy(path, to.resolve(from.relativize(path).toString()), COPY_ATTRIBUTES);
        }
    }

    static void giveTo(String user, Path folder) throws IOException {
        UserPrincipal owner =
                folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
        for (Path path : list(folder)) {
            Files.setOwner(path, owner);
        }
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            for (Path path :
                    list(folder).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.toList();
        }
    }
}
