package io.jetcdc.testkit.server;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prepares the data and the command line of a PostgreSQL process. */
final class LocalPostgres {

    // PostgreSQL refuses to run as root.
    private static final String UNPRIVILEGED = "nobody";

    /** {@link DatabaseServer#PASSWORD}, hashed once. With the usual 4,096 rounds, logging in is most of a test's work. */
    private static final String VERIFIER = "SCRAM-SHA-256$1:amV0Y2Rj$5W/RCj3gxWER2df1U0YtBuOmaKhls1P1woixGw3gShc=:"
            + "iy10ZfLIL9pX5lj44guKEgoPTNGdQaOsV3HW6oxzmIc=";

    private final ServerSpec spec;
    private final Path bin;
    private final Path folder;
    private final Path data;

    private LocalPostgres(ServerSpec spec, Path bin) throws IOException {
        this.spec = spec;
        this.bin = bin;
        this.folder = Files.createTempDirectory("jet-cdc-postgres");
        this.data = folder.resolve("data");
        Files.writeString(folder.resolve("password"), VERIFIER);
        TlsMaterial tls = spec.tls();
        if (tls != null) {
            Files.copy(tls.caCertificate(), folder.resolve("ca.pem"));
            Files.copy(tls.server().certificate(), folder.resolve("cert.pem"));
            Files.copy(tls.server().keyPem(), folder.resolve("key.pem"), COPY_ATTRIBUTES);
        }
        if (Commands.ROOT) {
            Folders.giveTo(UNPRIVILEGED, folder);
        }
    }

    /** A new cluster. Not a copy of a template, so that each has its own system identifier. */
    static ServerRuntime create(ServerSpec spec) {
        return Unchecked.get(() -> {
            LocalPostgres local = new LocalPostgres(spec, bin(spec));
            return local.prepare(
                    "initdb",
                    "--username=postgres",
                    "--pwfile=" + local.folder.resolve("password"),
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C");
        });
    }

    static ServerRuntime standbyOf(PostgresServer primary, ServerSpec spec) {
        Path bin = bin(spec);
        Skip.unless(
                Files.exists(bin.resolve("pg_basebackup")), "A standby needs pg_basebackup, which " + bin + " lacks");
        String source = "host=%s port=%d user=%s password=%s dbname=postgres"
                .formatted(primary.host(), primary.port(), primary.user(), primary.password());
        return Unchecked.get(() -> new LocalPostgres(spec, bin)
                .prepare(
                        "pg_basebackup",
                        "--dbname=" + source,
                        "--checkpoint=fast",
                        "--write-recovery-conf",
                        "--create-slot",
                        "--slot=" + PostgresServer.STANDBY_SLOT));
    }

    private static Path bin(ServerSpec spec) {
        return Binaries.home(spec.product(), spec.version()).resolve("bin");
    }

    private ServerRuntime prepare(String initializer, String... arguments) throws IOException, InterruptedException {
        List<String> initialize = command(initializer);
        initialize.add("--no-sync");
        initialize.addAll(List.of(arguments));
        try {
            Commands.run(initialize);
        } catch (IOException e) {
            Folders.delete(folder);
            throw e;
        }
        int port = Ports.free();
        Files.writeString(data.resolve("postgresql.conf"), configuration(port), APPEND);
        return new LocalProcess(folder, port, command("postgres"), "QUIT");
    }

    // In the file and not on the command line, so that ALTER SYSTEM can override it.
    private String configuration(int port) {
        Map<String, String> options = PostgresServer.settings(spec);
        options.put("port", Integer.toString(port));
        options.put("listen_addresses", Ports.HOST);
        options.put("unix_socket_directories", "");
        // Shared memory that a killed server leaves behind then goes with its folder.
        options.put("dynamic_shared_memory_type", "mmap");
        if (spec.tls() != null) {
            options.put("ssl", "on");
            options.put("ssl_ca_file", "../ca.pem");
            options.put("ssl_cert_file", "../cert.pem");
            options.put("ssl_key_file", "../key.pem");
        }
        StringBuilder text = new StringBuilder();
        options.forEach((name, value) -> text.append("%s = '%s'\n".formatted(name, value.replace("'", "''"))));
        return text.toString();
    }

    private List<String> command(String program) {
        List<String> command = new ArrayList<>();
        if (Commands.ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED, "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(bin.resolve(program).toString(), "-D", data.toString()));
        return command;
    }
}
