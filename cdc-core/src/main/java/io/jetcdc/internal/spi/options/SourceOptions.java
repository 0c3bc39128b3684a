package io.jetcdc.internal.spi.options;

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
        if (resumes()) {
            throw new IllegalStateException(
                    startMode + " needs MySQL, MariaDB or PostgreSQL on Engine.DIRECT: choose another start mode");
        }
        return settingsWith(startMode == null ? defaultMode : startMode);
    }

    /** Tells whether the source is to go on from the position of an earlier job. */
    boolean resumes() {
        return startMode == StartMode.RESUME || startMode == StartMode.RESUME_OR_SNAPSHOT;
    }

    SourceSettings settingsWith(StartMode mode) {
        TableFilter filter = new TableFilter(schemas.filter(), tables.filter(), columns.filter());
        return new SourceSettings(name, filter, mode, reconnect, schemaChanges);
    }
}
