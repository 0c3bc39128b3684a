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
import io.jetcdc.internal.spi.url.UrlSources;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the section {@code source} of a definition into a source. */
record ChangeLogSource(ChangeLogDefinition definition) {
    String name() {
        return "changelog_" + definition.name();
    }

    /** Returns the source, with the flags that the destination needs if it has them. */
    StreamSource<ChangeRecord> build(Flag... needed) {
        boolean needsPassword = UrlSources.provider(definition.url()).needsPassword();
        CdcSourceBuilder<?> builder =
                UrlSources.builder(name(), definition.url(), needsPassword ? definition.text(Setting.PASSWORD) : "");
        builder.setTableIncludeList(definition.patterns(Setting.TABLES).stream()
                .map(UrlSources::tablePattern)
                .toArray(String[]::new));
        builder.setColumnIncludeList(definition.patterns(Setting.COLUMNS).stream()
                .map(ChangeLogSource::columnPattern)
                .toArray(String[]::new));
        if (!definition.flag(Setting.SNAPSHOT, true)) {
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
        return builder.build();
    }

    Capture<ChangeRecord> capture() {
        return CdcSources.captureOf(build());
    }

    /** Lets {@code column} and {@code table.column} stand for a pattern of {@code schema.table.column}. */
    static String columnPattern(String nameOrPattern) {
        return nameOrPattern.matches("(?U)\\w+(\\.\\w+)?")
                ? ".*\\." + nameOrPattern.replace(".", "\\.")
                : nameOrPattern;
    }
}
