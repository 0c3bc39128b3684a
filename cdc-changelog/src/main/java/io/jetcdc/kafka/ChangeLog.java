package io.jetcdc.kafka;

import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/**
 * Says which tables a change log reads and where it writes them, for {@link ChangeLogs#add}. Immutable: each method
 * returns a changed copy, or throws {@link IllegalArgumentException} for a bad value.
 */
@NullMarked
public final class ChangeLog {
    private final ChangeLogDefinition definition;

    private ChangeLog(ChangeLogDefinition definition) {
        this.definition = definition;
    }

    /**
     * Starts a definition, which still needs a destination.
     *
     * @param name up to 50 letters, digits, '-' and '_'
     * @param sourceUrl such as {@code postgres://user@host:5432/db}, without the password
     * @param tables names, or regular expressions for {@code schema.table}
     */
    public static ChangeLog of(String name, String sourceUrl, String... tables) {
        return new ChangeLog(ChangeLogDefinition.EMPTY
                .with(Setting.NAME, name)
                .with(Setting.URL, sourceUrl)
                .with(Setting.TABLES, List.of(tables)));
    }

    /** Reads a YAML file, in which {@code ${NAME}} stands for this process's environment variable. */
    public static ChangeLog fromFile(Path file) {
        return new ChangeLog(DefinitionFile.read(file, System::getenv));
    }

    /** Sets the password of the database's user, or with {@code ${secret:NAME}} names one that the members offer. */
    public ChangeLog withPassword(String password) {
        return new ChangeLog(definition.with(Setting.PASSWORD, password));
    }

    /** Keeps only the key and these columns: {@code column}, {@code table.column} or a regular expression. */
    public ChangeLog withColumns(String... columns) {
        return new ChangeLog(definition.with(Setting.COLUMNS, List.of(columns)));
    }

    /** Writes to Kafka at {@code host:port}, with commas between brokers. */
    public ChangeLog toKafka(String bootstrapServers, MessageFormat format) {
        return new ChangeLog(definition.with(Setting.SERVERS, bootstrapServers).with(Setting.FORMAT, format.name()));
    }

    /** Writes each row as JSON to an IMap. */
    public ChangeLog toMap(String mapName) {
        return new ChangeLog(definition.with(Setting.MAP, mapName));
    }

    /** Sets any key of the YAML file, such as {@code kafka.partitions} or {@code kafka.properties.sasl.mechanism}. */
    public ChangeLog with(String key, String value) {
        return new ChangeLog(definition.with(key, value));
    }

    /** Returns the definition as YAML, with its secrets masked. */
    @Override
    public String toString() {
        return DefinitionFile.write(definition.masked());
    }

    ChangeLogDefinition definition() {
        return definition;
    }
}
