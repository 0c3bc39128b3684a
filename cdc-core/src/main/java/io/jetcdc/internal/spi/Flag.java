package io.jetcdc.internal.spi;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The switches of a database with one log, each declared once with its setter, its Debezium key and its YAML key. */
public enum Flag {
    STATEMENTS("setIncludeStatements", false, "include.query", "statements"),
    TRANSACTION_ENDS("setIncludeTransactionEnds", false, "provide.transaction.metadata", "transaction-ends"),
    SKIP_UNCHANGED_UPDATES("setSkipUnchangedUpdates", false, "skip.messages.without.change", "skip-unchanged-updates"),
    REFRESH_ON_LOST_POSITION("setRefreshOnLostPosition", false, null, "refresh-on-lost-position"),
    REFRESH_ON_RECONNECT("setShouldStateBeResetOnReconnect", false, null, "refresh-on-reconnect"),
    REFRESH_ON_SCHEMA_CHANGE("setRefreshOnSchemaChange", true, null, "refresh-on-schema-change"),
    SYNC_MARKERS("setIncludeSyncMarkers", false, null, "sync-markers"),
    SKIP_UNREADY_TABLES("setSkipUnreadyTables", false, null, "skip-unready-tables"),
    XIDS("setUseXids", false, null, "xids");

    public final String setter;
    public final boolean byDefault;
    public final @Nullable String debeziumKey;
    /** Its key in a change log's definition. Like the Debezium key, it works as a custom property. */
    public final String yamlKey;

    Flag(String setter, boolean byDefault, @Nullable String debeziumKey, String yamlName) {
        this.setter = setter;
        this.byDefault = byDefault;
        this.debeziumKey = debeziumKey;
        this.yamlKey = "source." + yamlName;
    }

    /** Returns the flag that has a key. */
    public static Optional<Flag> withKey(String key) {
        return Stream.of(values())
                .filter(flag -> key.equals(flag.debeziumKey) || key.equals(flag.yamlKey))
                .findAny();
    }
}
