package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial's blocks in order, on a new server and from the archive. Only the ports differ. */
class TutorialIT {

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```");

    @Test
    void everyStepGivesWhatThePageShows(@TempDir Path folder) throws Exception {
        try (PostgresServer server = PostgresServer.builder().start();
                Installation installation = Installation.ofJetCdc(folder)) {
            // The page needs neither Debezium nor Kafka.
            installation.keepOnly("core", "postgres", "cache", "changelog");
            String page = Files.readString(Path.of("../docs/tutorial.md"))
                    .replace("5432", Integer.toString(server.port()))
                    .replace("5701", Integer.toString(Ports.free()));
            String printed = "";
            int compared = 0;
            for (MatchResult block : BLOCK.matcher(page).results().toList()) {
                String text = block.group(2);
                switch (block.group(1)) {
                    case "sql" -> execute(server, text);
                    case "java" -> Files.writeString(installation.home().resolve("Shop.java"), text);
                    case "sh" -> printed = run(installation, text);
                    default -> {
                        assertThat(printed).isEqualTo(text);
                        compared++;
                    }
                }
            }
            assertThat(compared).isEqualTo(2);
            assertThat(server.query("SELECT * FROM pg_replication_slots")).isEmpty();
        }
    }

    private static void execute(PostgresServer server, String sql) throws SQLException {
        if (sql.contains("CREATE DATABASE")) {
            server.execute(sql.strip().split(";"));
            return;
        }
        try (Connection connection = DriverManager.getConnection(server.jdbcUrl("shop"), "cdc", "secret");
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String run(Installation installation, String commands) throws Exception {
        ProcessBuilder shell = installation.shell(commands);
        shell.environment().put("JET_CDC_PASSWORD", "secret");
        shell.environment().merge("PATH", System.getProperty("java.home") + "/bin", (path, java) -> java + ":" + path);
        Installation.Run run = installation.start(shell);
        if (commands.contains("jet-cdc member")) {
            run.prints("is STARTED");
            return "";
        }
        return run.exitsWith(0).out();
    }
}
