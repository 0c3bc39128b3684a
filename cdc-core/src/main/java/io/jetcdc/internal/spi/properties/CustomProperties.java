package io.jetcdc.internal.spi.properties;

import io.jetcdc.Engine;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.options.SqlOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Turns a builder's custom properties into calls of its setters. The Debezium engine also gets them as they are. */
public final class CustomProperties {

    private CustomProperties() {}

    /**
     * Applies them all, and refuses for the direct engine those that nothing could apply.
     *
     * @param own applies a key that not every database has, and tells whether it could
     */
    public static void apply(SqlSourceBuilder<?> builder, SqlOptions options, BiPredicate<String, String> own) {
        List<String> unknown = new ArrayList<>();
        options.customProperties.forEach((key, value) -> {
            Optional<Flag> flag = Flag.withKey(key);
            if (flag.isPresent()) {
                options.set(flag.get(), parseBoolean(key, value));
            } else if (!applyShared(builder, key, value) && !own.test(key, value)) {
                unknown.add(key);
            }
        });
        if (!unknown.isEmpty() && options.engine == Engine.DIRECT) {
            throw new IllegalStateException("The direct engine does not support the custom properties " + unknown
                    + " as they are set. Remove them, or use setEngine(Engine.DEBEZIUM)");
        }
    }

    /** Returns the driver's name for a key that is meant for the driver, or else null. */
    public static @Nullable String driverKey(String key) {
        return key.startsWith("database.") || key.startsWith("driver.") ? key.substring(key.indexOf('.') + 1) : null;
    }

    public static int parseInt(String key, String value) {
        try {
            return Integer.parseInt(value.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("The property " + key + " takes a whole number, not '" + value + "'", e);
        }
    }

    public static boolean parseBoolean(String key, String value) {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default ->
                throw new IllegalArgumentException("The property " + key + " takes true or false, not '" + value + "'");
        };
    }

    private static boolean applyShared(SqlSourceBuilder<?> builder, String key, String value) {
        switch (key) {
            case "database.hostname" -> builder.setDatabaseAddress(value);
            case "database.port" -> builder.setDatabasePort(parseInt(key, value));
            case "database.user" -> builder.setDatabaseUser(value);
            case "database.password" -> builder.setDatabasePassword(value);
            case "table.include.list", "table.whitelist" -> builder.setTableIncludeList(value);
            case "table.exclude.list", "table.blacklist" -> builder.setTableExcludeList(value);
            case "column.include.list", "column.whitelist" -> builder.setColumnIncludeList(value);
            case "column.exclude.list", "column.blacklist" -> builder.setColumnExcludeList(value);
            case "snapshot.max.threads" -> builder.setSnapshotConnections(parseInt(key, value));
            case "incremental.snapshot.chunk.size" -> builder.setSnapshotChunkSize(parseInt(key, value));
            case "include.schema.changes" -> builder.setIncludeSchemaChanges(parseBoolean(key, value));

            case "tombstones.on.delete" -> {
                return !parseBoolean(key, value);
            }
            case "snapshot.mode" -> {
                return applySnapshotMode(builder, value);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private static boolean applySnapshotMode(SqlSourceBuilder<?> builder, String mode) {
        switch (mode.strip().toLowerCase(Locale.ROOT)) {
            case "initial" -> builder.setStartMode(StartMode.SNAPSHOT_THEN_STREAM);
            case "initial_only" -> builder.setStartMode(StartMode.SNAPSHOT_ONLY);
            case "no_data", "schema_only", "never" -> builder.setStartMode(StartMode.STREAM_ONLY);
            case "when_needed" -> builder.setRefreshOnLostPosition(true);
            default -> {
                return false;
            }
        }
        return true;
    }
}
