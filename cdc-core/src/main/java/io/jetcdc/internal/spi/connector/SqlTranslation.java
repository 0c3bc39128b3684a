package io.jetcdc.internal.spi.connector;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the settings that the MySQL and PostgreSQL builders share into a connector's properties. */
public final class SqlTranslation {
    /** The properties that say which server is read, and what of it. */
    private static final Pattern OF_THE_SERVER = Pattern.compile(
            "(database|driver|slot|publication)\\..*|(schema|table|column)\\.(in|ex)clude\\.list|plugin\\.name|snapshot\\.mode");

    private static final String SNAPSHOTTER = "io.debezium.spi.snapshot.Snapshotter";

    private final SqlSettings sql;
    private final Map<String, String> properties = new HashMap<>();

    /**
     * Translates the shared settings.
     *
     * @param schemaKey what the connector calls the level above tables: "database" or "schema"
     * @throws IllegalStateException for a setting that Debezium cannot honour
     */
    public SqlTranslation(SqlSettings sql, String schemaKey) {
        this.sql = sql;
        refuse(sql.startPosition() != null, "setStartPosition");
        refuse(sql.startTime() != null, "setStartTime");
        Stream.of(Flag.SYNC_MARKERS, Flag.SKIP_UNREADY_TABLES, Flag.REFRESH_ON_RECONNECT, Flag.XIDS)
                .forEach(flag -> refuse(sql.is(flag), flag.setter));
        refuse(!(sql.login().passwords() instanceof Login.Fixed), "a supplier of the password");

        refuse(
                sql.is(Flag.REFRESH_ON_LOST_POSITION) && sql.source().startMode() != StartMode.SNAPSHOT_THEN_STREAM,
                "setRefreshOnLostPosition with the start mode " + sql.source().startMode());
        set("database.hostname", sql.login().host());
        set("database.port", sql.login().port());
        set("database.user", sql.login().user());
        set("database.password", sql.login().password());
        set(
                "snapshot.mode",
                switch (sql.source().startMode()) {
                    case SNAPSHOT_THEN_STREAM, RESUME_OR_SNAPSHOT, RESUME ->
                        sql.is(Flag.REFRESH_ON_LOST_POSITION) ? "when_needed" : "initial";
                    case STREAM_ONLY -> "no_data";
                    case SNAPSHOT_ONLY -> "initial_only";
                });
        set("include.schema.changes", sql.source().schemaChanges());
        for (Flag flag : Flag.values()) {
            if (flag.debeziumKey != null) {
                set(flag.debeziumKey, sql.is(flag));
            }
        }
        lists(schemaKey, sql.source().filter().schemas());
        lists("table", sql.source().filter().tables());
        lists("column", sql.source().filter().columns());
    }

    /** Goes the other way: gives a builder a connector's properties, and returns the hooks that it would use. */
    public static ConnectorHooks hooksOf(
            SqlSourceBuilder<?> builder,
            DebeziumSettings connector,
            Function<StreamSource<ChangeRecord>, Capture<?>> captureOf) {
        builder.setEngine(Engine.DEBEZIUM)
                .setDatabasePassword("")
                .setRefreshOnSchemaChange(connector.stopsOnSchemaChange());
        Map<String, String> properties = new HashMap<>(connector.properties());
        properties.keySet().removeIf(OF_THE_SERVER.asMatchPredicate().negate());
        properties.values().removeIf(String::isBlank);
        String signals = connector.properties().get("signal.data.collection");
        if (signals != null) {
            properties.computeIfPresent("table.include.list", (key, list) -> list + "," + Pattern.quote(signals));
        }
        try {
            properties.forEach(builder::setCustomProperty);
            return ((ConnectorCapture<?>) captureOf.apply(builder.build()))
                    .settings()
                    .hooks();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The properties of source '" + connector.name() + "' do not describe a database: "
                            + connector.redact(String.valueOf(e.getMessage())) + ".",
                    "correct database.hostname," + " database.user and the other properties of the server.");
        }
    }

    /** Fails the build if a setting that only the direct engine has is in use. */
    public static void refuse(boolean used, String setting) {
        if (used) {
            throw new IllegalStateException(
                    "Engine.DEBEZIUM does not support " + setting + ". Remove it, or use setEngine(Engine.DIRECT)");
        }
    }

    /** Sets a property, unless the value is null. */
    public SqlTranslation set(String key, @Nullable Object value) {
        if (value != null) {
            properties.put(key, value.toString());
        }
        return this;
    }

    /** Has Debezium use a snapshotter of the user's, unless that is null. */
    public SqlTranslation snapshotter(@Nullable Class<?> type) {
        if (type == null) {
            return this;
        }
        try {
            // By name, since Debezium's classes are in another jar.
            Object name = Class.forName(SNAPSHOTTER, false, type.getClassLoader())
                    .getMethod("name")
                    .invoke(type.getConstructor().newInstance());
            return set("snapshot.mode", "custom").set("snapshot.mode.custom.name", name);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new IllegalStateException(
                    type.getName() + " must be a public " + SNAPSHOTTER
                            + " with a constructor without parameters, and be listed in META-INF/services",
                    e);
        }
    }

    /** Returns the capture; the user's custom properties win over the translated ones. */
    public Capture<ChangeRecord> capture(String connectorClass, Map<String, String> custom, ConnectorHooks hooks) {
        Map<String, String> all = new HashMap<>(properties);
        custom.keySet().forEach(key -> all.remove(DebeziumSettings.currentName(key)));
        all.putAll(custom);
        return ConnectorCapture.ofRecords(DebeziumSettings.of(
                        sql.source().name(),
                        connectorClass,
                        all,
                        sql.source().reconnect(),
                        sql.is(Flag.REFRESH_ON_SCHEMA_CHANGE))
                .with(hooks));
    }

    private void lists(String subject, NameFilter filter) {
        set(subject + ".include.list", list(filter.include()));
        set(subject + ".exclude.list", list(filter.exclude()));
    }

    /** Returns patterns as Debezium's list, which it splits at every comma that is not escaped; null for none. */
    public static @Nullable String list(List<Pattern> patterns) {
        return patterns.isEmpty()
                ? null
                : patterns.stream()
                        .map(pattern -> pattern.pattern().replaceAll("(?<!\\\\),", "\\\\,"))
                        .collect(Collectors.joining(","));
    }
}
