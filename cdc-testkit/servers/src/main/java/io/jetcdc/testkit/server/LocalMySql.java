package io.jetcdc.testkit.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Prepares the data and the command line of a MySQL or MariaDB process. */
final class LocalMySql {

    private static final String SUPERUSER = "CREATE USER root@'%' IDENTIFIED BY '" + DatabaseServer.PASSWORD + "';\n"
            + "GRANT ALL ON *.* TO root@'%' WITH GRANT OPTION;\n";

    // Each commit still reaches the operating system, so killing the process loses nothing.
    private static final List<String> CHEAP = List.of(
            "--innodb_flush_log_at_trx_commit=2",
            "--sync_binlog=0",
            "--innodb_doublewrite=0",
            "--loose_innodb_use_native_aio=0");

    private final ServerSpec spec;
    private final Path home;
    private final boolean mariaDb;

    private LocalMySql(ServerSpec spec) {
        this.spec = spec;
        this.home = Binaries.home(spec.product(), spec.version());
        this.mariaDb = spec.product() == Product.MARIADB;
    }

    static ServerRuntime create(ServerSpec spec) {
        return Unchecked.get(() -> new LocalMySql(spec).prepare());
    }

    private ServerRuntime prepare() throws IOException {
        Path template = template();
        Path folder = Files.createTempDirectory("jet-cdc-" + spec.product().id());
        Folders.copy(template, folder.resolve("data"));
        int port = Ports.free();
        List<String> command = command(folder.resolve("data"));
        command.addAll(List.of(
                "--port=" + port,
                "--bind_address=" + Ports.HOST,
                "--skip_name_resolve",
                "--socket=" + folder.resolve("socket"),
                "--pid_file=" + folder.resolve("pid"),
                "--tmpdir=" + folder));
        if (!mariaDb) {
            command.add("--loose_mysqlx=OFF");
        }
        TlsMaterial tls = spec.tls();
        if (tls != null) {
            command.add("--ssl_ca=" + tls.caCertificate());
            command.add("--ssl_cert=" + tls.server().certificate());
            command.add("--ssl_key=" + tls.server().keyPem());
        } else if (mariaDb) {
            // Or it spends seconds of each start on making a key.
            command.add("--skip_ssl");
        }
        command.addAll(MySqlServer.arguments(spec, port));
        return new LocalProcess(folder, port, command, "KILL");
    }

    private List<String> command(Path data) {
        List<String> command = new ArrayList<>(List.of(
                Binaries.server(spec.product(), home).toString(),
                "--no-defaults",
                "--basedir=" + home,
                "--datadir=" + data,
                "--lc_messages_dir=" + share()));
        command.addAll(CHEAP);
        command.addAll(
                mariaDb
                        ? List.of("--innodb_log_file_size=32M")
                        : List.of("--loose_innodb_redo_log_capacity=64M", "--innodb_flush_method=nosync"));
        if (Commands.ROOT) {
            command.add("--user=root");
        }
        return command;
    }

    /** An initialised data folder, made once per installation because that takes many seconds. */
    private Path template() throws IOException {
        Path server = Binaries.server(spec.product(), home);
        // MySQL fixes this one setting when it initialises.
        String nameCase = spec.options().getOrDefault("lower_case_table_names", "");
        int key = Objects.hash(server.toString(), Files.size(server), nameCase, SUPERUSER);
        String name = spec.product().id() + "-" + Integer.toHexString(key);
        return Folders.once(Binaries.cache(spec.product()).resolve("templates").resolve(name), data -> {
            Files.createDirectories(data);
            Path script = data.resolveSibling(name + ".sql");
            Files.writeString(script, mariaDb ? mariaDbSystemTables() + SUPERUSER : SUPERUSER);
            List<String> command = command(data);
            command.addAll(
                    mariaDb ? List.of("--bootstrap") : List.of("--initialize-insecure", "--init_file=" + script));
            if (!nameCase.isEmpty()) {
                command.add("--lower_case_table_names=" + nameCase);
            }
            Commands.run(Commands.builder(command).redirectInput(script.toFile()));
            // Every copy makes up a server UUID of its own.
            Files.deleteIfExists(data.resolve("auto.cnf"));
        });
    }

    // What mariadb-install-db does; that script needs client programs that a server package may lack.
    private String mariaDbSystemTables() throws IOException {
        StringBuilder sql = new StringBuilder("CREATE DATABASE IF NOT EXISTS mysql;\nUSE mysql;\n");
        for (String part : List.of("system_tables", "performance_tables", "system_tables_data")) {
            Path file = share().resolve("mariadb_" + part + ".sql");
            sql.append(Files.readString(Files.exists(file) ? file : share().resolve("mysql_" + part + ".sql")));
        }
        return sql + "\nDELETE FROM mysql.global_priv WHERE user = 'root';\nFLUSH PRIVILEGES;\n";
    }

    private Path share() {
        return Stream.of("share/mariadb", "share/mysql")
                .map(home::resolve)
                .filter(folder -> Files.exists(folder.resolve("english")))
                .findFirst()
                .orElse(home.resolve("share"));
    }
}
