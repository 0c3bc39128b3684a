package io.jetcdc.internal.options;

import com.hazelcast.jet.retry.RetryStrategy;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.internal.spi.TableFilter;
import org.jspecify.annotations.Nullable;

/** What every source's builder collects. */
public final class SourceOptions {
    public final NameLists schemas;
    public final NameLists tables = new NameLists("table");
    public final NameLists columns = new NameLists("column");
    public @Nullable StartMode startMode;
    public @Nullable RetryStrategy reconnect;
    public boolean schemaChanges;

    private final String name;

    /** Takes the database's word for the level above tables: "schema" or "database". */
    public SourceOptions(String name, String schemaWord) {
        this.name = Require.text("The source's name", name);
        this.schemas = new NameLists(schemaWord);
    }

    /** Returns the settings, or throws {@link IllegalStateException}. */
    public SourceSettings settings(StartMode defaultMode) {
        TableFilter filter = new TableFilter(schemas.filter(), tables.filter(), columns.filter());
        return new SourceSettings(name, filter, startMode == null ? defaultMode : startMode, reconnect, schemaChanges);
    }
}
