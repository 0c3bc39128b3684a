package io.jetcdc.testkit.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Finds a server's installation: named by a property, else from conda-forge, else as packaged for Maven. */
final class Binaries {

    private static final Logger LOG = Logger.getLogger(Binaries.class.getName());

    private Binaries() {}

    /** Returns the folder above {@code bin}, or skips the test. */
    static Path home(Product product, String version) {
        return find(product, version)
                .orElseThrow(() -> Skip.because("No " + product.id() + " " + version
                        + " server: install micromamba, or name an installation with -D" + product.property("home")));
    }

    static Optional<Path> find(Product product, String version) {
        String named = System.getProperty(product.property("home"), "");
        if (!named.isEmpty() && version.equals(product.defaultVersion())) {
            Path home = Path.of(named).toAbsolutePath();
            if (findServer(product, home).isEmpty()) {
                throw new IllegalArgumentException(
                        product.property("home") + ": there is no bin/" + product.program() + " in " + home);
            }
            return Optional.of(home);
        }
        return switch (product) {
            case MYSQL -> conda(product, version.startsWith("5.") ? "mysql" : "mysql-server", version);
            case POSTGRES -> conda(product, "postgresql", version).or(() -> PackagedBinaries.postgres(version));
            case MARIADB -> PackagedBinaries.mariaDb(version).or(() -> systemMariaDb(version));
        };
    }

    static Path server(Product product, Path home) {
        return findServer(product, home).orElseThrow();
    }

    static Path cache(Product product) {
        // Root runs PostgreSQL as another user, who cannot enter root's home.
        Path usual = product == Product.POSTGRES && Commands.ROOT
                ? Path.of("/var/cache/jet-cdc")
                : Path.of(System.getProperty("user.home"), ".cache", "jet-cdc");
        return Path.of(System.getProperty("jetcdc.cache", usual.toString())).toAbsolutePath();
    }

    private static Optional<Path> findServer(Product product, Path home) {
        return Stream.of("bin", "sbin")
                .map(folder -> home.resolve(folder).resolve(product.program()))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Optional<Path> conda(Product product, String name, String version) {
        Path home = cache(product).resolve("servers").resolve(name + "-" + version);
        if (Folders.isFilled(home)) {
            return Optional.of(home);
        }
        try {
            return Commands.onPath("micromamba")
                    .map(micromamba -> Folders.once(home, folder -> {
                        LOG.warning("Installing " + name + " " + version + " from conda-forge into " + folder);
                        Commands.run(List.of(
                                micromamba.toString(),
                                "create",
                                "-y",
                                "-q",
                                "-p",
                                folder.toString(),
                                "-c",
                                "conda-forge",
                                name + "=" + version));
                    }));
        } catch (IllegalStateException e) {
            LOG.warning(e.getMessage());
            return Optional.empty();
        }
    }

    private static Optional<Path> systemMariaDb(String version) {
        Path home = Path.of("/usr");
        return findServer(Product.MARIADB, home)
                .filter(server -> version.equals(Product.MARIADB.defaultVersion()) || hasVersion(server, version))
                .map(server -> home);
    }

    private static boolean hasVersion(Path server, String version) {
        return Unchecked.get(() -> Commands.run(List.of(server.toString(), "--version")))
                .contains(" Ver " + version);
    }
}
