package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcControl;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.spi.url.UrlSources;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The step from one definition of a change log to another, which differ in the settings {@code changed}. */
record DefinitionChange(ChangeLogDefinition old, ChangeLogDefinition next, List<Setting> changed) {
    /** These leave a map's entries right as they are. A change of any other has its tables read again. */
    private static final Set<Setting> HARMLESS_TO_A_MAP = EnumSet.of(
            Setting.CHECKPOINT_INTERVAL,
            Setting.URL,
            Setting.PASSWORD,
            Setting.REFRESH_ON_LOST_POSITION,
            Setting.REFRESH_ON_SCHEMA_CHANGE,
            Setting.SKIP_UNREADY_TABLES,
            Setting.MAP_ALLOW_EXPIRY);

    /** Refuses what would leave a slot or a map behind with nobody to look after it. */
    static void requireSameEnds(ChangeLogDefinition old, ChangeLogDefinition next) {
        List<Setting> changed = old.differences(next);
        if (changed.contains(Setting.NAME)) {
            throw new IllegalArgumentException(
                    "The definition is of the change log '" + next.name() + "', not of '" + old.name() + "'");
        }
        boolean sameDatabase = Objects.equals(old.url().database(), next.url().database())
                && UrlSources.provider(old.url()).schemes().contains(next.url().scheme());
        if (!sameDatabase || changed.contains(Setting.MAP) || changed.contains(Setting.MAP_CLUSTER)) {
            throw new IllegalArgumentException("A change log keeps its database and its map, or stays with Kafka."
                    + " For another, add a new change log and remove this one");
        }
    }

    boolean changesSelection() {
        return changed.contains(Setting.TABLES) || changed.contains(Setting.COLUMNS);
    }

    /** Readies a map for the new definition's job, once the old one's has ended. */
    void prepareMap(HazelcastInstance instance) {
        if (old.has(Setting.SERVERS) || changed.stream().allMatch(this::isHarmless)) {
            return;
        }
        // First, so that whichever definition runs after a crash reads its tables again.
        CdcControl.forgetPosition(instance, new ChangeLogSource(old).name());
        if (changed.contains(Setting.TABLES) && old.has(Setting.MAP)) {
            TableRemoval.ofLeftOut(instance, old, next);
        }
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (old.has(Setting.MAP)
                && new ChangeLogSource(old).namesOneTable() != new ChangeLogSource(next).namesOneTable()) {
            warnings.add("The map's keys change: they name their table unless the change log names just one.");
        }
        if (old.has(Setting.MAP) && !new ChangeLogJobFactory(old).takesCommands()) {
            warnings.add("This source cannot hand its position to a new job, so the map is emptied and filled again.");
        }
        if (!old.url().addresses().equals(next.url().addresses())) {
            warnings.add("If " + old.url() + " still runs as a server of its own, it may keep a slot of '" + old.name()
                    + "'. 'jet-cdc check' on it tells.");
        }
        return warnings;
    }

    /** The keys of several tables name their table, so a further one can join them. */
    private boolean isHarmless(Setting setting) {
        List<String> tables = old.patterns(Setting.TABLES);
        return HARMLESS_TO_A_MAP.contains(setting)
                || (setting == Setting.TABLES
                        && tables.size() > 1
                        && next.patterns(Setting.TABLES).containsAll(tables));
    }
}
