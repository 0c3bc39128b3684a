package io.jetcdc.cli.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sets up a member's log: quiet defaults, and over them a file of {@code java.util.logging}. */
final class MemberLog {
    private MemberLog() {}

    static void configure(@Nullable Path given) throws IOException {
        Path file = given != null ? given : Home.resolve("config/logging.properties");
        if (given != null && !Files.isRegularFile(file)) {
            throw new IllegalArgumentException("--logging: there is no file " + file);
        }
        Logger root = Logger.getLogger("");
        boolean verbose = root.isLoggable(Level.INFO);
        if (given == null && System.getProperty("java.util.logging.config.file") != null) {
            LogManager.getLogManager().readConfiguration();
            return;
        }
        Properties settings = new Properties();
        settings.setProperty("handlers", "java.util.logging.ConsoleHandler");
        settings.setProperty("java.util.logging.ConsoleHandler.level", "ALL");
        settings.setProperty(".level", "INFO");
        if (!verbose) {
            // Each client of Kafka would print all its settings.
            settings.setProperty("org.apache.kafka.level", "WARNING");
            settings.setProperty("org.eclipse.jetty.level", "WARNING");
        }
        if (Files.isRegularFile(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                settings.load(reader);
            }
        }
        if (settings.containsKey(Main.LOG_FORMAT)) {
            System.clearProperty(Main.LOG_FORMAT);
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        settings.store(text, null);
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(text.toByteArray()));
    }
}
