package io.jetcdc.changelog.internal;

import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A change log as the cluster and the members' disks keep it: its YAML under a comment. One that was removed stays as
 * the comment alone, so that a member which was away at the time cannot bring it back. Format 1 had no comment.
 *
 * @param revision rises with each change, and tells which of two copies is the later
 */
record StoredChangeLog(long revision, Goal goal, String yaml) {
    private static final int FORMAT = 2;
    private static final String START = "# Jet CDC change log, format ";
    private static final Pattern HEADER =
            Pattern.compile(START + FORMAT + ", revision (\\d{1,18}), (running|paused|removed|detached)\\R");

    /** What the user last asked for. The names are stored. */
    enum Goal {
        RUNNING,
        PAUSED,
        REMOVED,
        DETACHED
    }

    static StoredChangeLog parse(String text) {
        Matcher header = HEADER.matcher(text);
        if (header.lookingAt()) {
            return new StoredChangeLog(
                    Long.parseLong(header.group(1)),
                    Goal.valueOf(header.group(2).toUpperCase(Locale.ROOT)),
                    text.substring(header.end()));
        } else if (text.startsWith(START)) {
            throw new IllegalArgumentException(
                    "The stored change log is damaged, or from a later release: this one reads up to format " + FORMAT);
        }
        return new StoredChangeLog(0, Goal.RUNNING, text);
    }

    String text() {
        return START + FORMAT + ", revision " + revision + ", " + goal.name().toLowerCase(Locale.ROOT) + "\n" + yaml;
    }

    boolean exists() {
        return goal == Goal.RUNNING || goal == Goal.PAUSED;
    }

    boolean isLaterThan(@Nullable StoredChangeLog other) {
        return other == null || revision > other.revision;
    }

    ChangeLogDefinition definition() {
        return DefinitionFile.parse(yaml);
    }
}
