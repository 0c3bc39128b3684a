package io.jetcdc.changelog.internal;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.url.OperatorWording;
import io.jetcdc.internal.spi.url.TypedNames;
import io.jetcdc.internal.spi.url.UrlSources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the section {@code source} of a definition into a source.
 *
 * @param mode what it does without saved state, or null for what the definition says
 */
record ChangeLogSource(
        ChangeLogDefinition definition, @Nullable StartMode mode) {
    ChangeLogSource(ChangeLogDefinition definition) {
        this(definition, null);
    }

    String name() {
        return "changelog_" + definition.name();
    }

    /** Returns the source, with the flags that the destination needs if it has them. */
    StreamSource<ChangeRecord> build(Flag... needed) {
        boolean needsPassword = UrlSources.provider(definition.url()).needsPassword();
        CdcSourceBuilder<?> builder =
                UrlSources.builder(name(), definition.url(), needsPassword ? definition.text(Setting.PASSWORD) : "");
        builder.setTableIncludeList(tablePatterns());
        builder.setColumnIncludeList(TypedNames.COLUMNS.patterns(definition.patterns(Setting.COLUMNS), database()));
        if (mode != null) {
            builder.setStartMode(mode);
        } else if (!definition.flag(Setting.SNAPSHOT, true)) {
            builder.setStartMode(StartMode.STREAM_ONLY);
        }
        Map<String, Boolean> flags = new LinkedHashMap<>();
        Stream.of(Setting.values())
                .filter(setting ->
                        definition.has(setting) && Flag.withKey(setting.key()).isPresent())
                .forEach(setting -> flags.put(setting.key(), definition.flag(setting, false)));
        if (builder instanceof SqlSourceBuilder<?> sql) {
            flags.put(Flag.SKIP_UNCHANGED_UPDATES.yamlKey, definition.has(Setting.COLUMNS));
            Stream.of(needed).forEach(flag -> flags.put(flag.yamlKey, true));
            flags.forEach((key, on) -> sql.setCustomProperty(key, on.toString()));
        } else if (flags.containsValue(true)) {
            flags.values().removeIf(on -> !on);
            throw new IllegalArgumentException(definition.url().scheme() + ":// cannot refresh: leave "
                    + String.join(", ", flags.keySet()) + " out");
        }
        try {
            return builder.build();
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException(reword(String.valueOf(e.getMessage())), e);
        }
    }

    Capture<ChangeRecord> capture() {
        return CdcSources.captureOf(build());
    }

    /** Tells whether the definition has a single table's name, as opposed to several or a pattern. */
    boolean namesOneTable() {
        List<String> tables = definition.patterns(Setting.TABLES);
        return tables.size() == 1
                && (TypedNames.isName(tables.get(0)) || tables.get(0).matches("(?U)\\w+\\\\\\.\\w+"));
    }

    String[] tablePatterns() {
        return TypedNames.TABLES.patterns(definition.patterns(Setting.TABLES), database());
    }

    /** Words one of the source's messages in the terms of the definition. */
    String reword(String message) {
        String tables = TypedNames.TABLES.asTyped(message, definition.patterns(Setting.TABLES), database());
        return OperatorWording.of(TypedNames.COLUMNS.asTyped(tables, definition.patterns(Setting.COLUMNS), database()));
    }

    private @Nullable String database() {
        return definition.url().database();
    }
}
