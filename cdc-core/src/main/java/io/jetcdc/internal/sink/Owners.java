package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.MapContents;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows the tables that feed a map, each under a name that its entries' {@link Claims} bear. The first table ever to
 * feed the map owns every entry without claims, so the usual map of one table needs none.
 *
 * <p>The list has these keys: the map's name, for its first owner; that with a NUL, once the map has claims; and that
 * with a table's name, for the sources that have such a table. Version 1 had only the first, and tables from one source.
 */
final class Owners {
    private static final String SEPARATOR = "\0";
    private static final String VERSION = "2";

    /** How the records of a table find their entries. The names are stored. */
    enum Layout {
        /** By the map key, on all processors. */
        BY_KEY,
        /** On one processor. */
        BY_TABLE,
        /** On one processor, with each row's map key noted, since that does not follow from its own. */
        BY_ROW
    }

    /** A table as the owner of entries; {@code layout} is null for one that has not been listed. */
    record Owner(String name, boolean first, @Nullable Layout layout) {}

    /** A table whose entries a map may hold, and where its source read it. */
    record Listed(SourceTable table, String address, String jobId, Layout layout) {
        static String text(List<Listed> namesakes) {
            return namesakes.stream()
                    .map(one -> String.join(
                            ",", one.table.text(), URLEncoder.encode(one.address, UTF_8), one.jobId, one.layout.name()))
                    .collect(Collectors.joining("\n", VERSION + "\n", ""));
        }

        static List<Listed> parse(@Nullable Object text) {
            String list = Objects.toString(text, "");
            return list.lines()
                    .skip(1)
                    .filter(line -> list.startsWith(VERSION + "\n"))
                    .map(line -> line.split(",", -1))
                    .map(parts -> new Listed(
                            SourceTable.parse(parts[0]),
                            URLDecoder.decode(parts[1], UTF_8),
                            parts[2],
                            Layout.valueOf(parts[3])))
                    .toList();
        }
    }

    private final TargetMap target;
    private final SinkJob job;
    private boolean hasClaims;

    Owners(TargetMap target, SinkJob job) {
        this.target = target;
        this.job = job;
        if (!hasClaims(true) && target.hasClaims()) {
            target.owners().putIfAbsent(key(""), "");
            hasClaims = true;
        }
    }

    /** Returns the map that a key of the list belongs to. */
    static String mapOf(Object key) {
        return key.toString().split(SEPARATOR, 2)[0];
    }

    /** Returns what a map holds, as far as this list and, where that may lack tables, the entries' claims tell. */
    static MapContents holdings(TargetMap target) {
        Map<SourceTable, String> tables = new HashMap<>();
        boolean hasClaims = target.hasClaims();
        if (target.entries().isEmpty() && !hasClaims) {
            return new MapContents(false, tables);
        }
        Map<Object, Object> all = listOf(target);
        Object first = all.remove(target.name());
        all.values().forEach(text -> Listed.parse(text).forEach(listed -> tables.put(listed.table, listed.address)));
        boolean complete = first != null
                && all.containsKey(target.name() + SEPARATOR + baseOf(first.toString()))
                && target.allCanaries().stream()
                        .anyMatch(canaries -> Canaries.showNoLoss(canaries, target.partitionCount()));
        if (!complete) {
            Set<String> owners = hasClaims ? claimants(target) : new HashSet<>();
            Stream.ofNullable(first).forEach(owner -> owners.add(owner.toString()));
            owners.stream()
                    .map(owner -> owner.split(SEPARATOR, -1))
                    .forEach(names -> tables.put(
                            new SourceTable(MapContents.ANY_SOURCE, new TableId(names[0], names[1], names[2])), ""));
        }
        return new MapContents(!complete, tables);
    }

    /** Returns the tables that have fed a map, in any job. */
    static List<SourceTable> tables(TargetMap target) {
        return listOf(target).values().stream()
                .flatMap(text -> Listed.parse(text).stream())
                .map(Listed::table)
                .toList();
    }

    private static Map<Object, Object> listOf(TargetMap target) {
        return target.owners()
                .getAll(target.owners().keys().stream()
                        .filter(key -> mapOf(key).equals(target.name()))
                        .toList());
    }

    private static Set<String> claimants(TargetMap target) {
        Set<String> owners = new HashSet<>();
        for (int partition = 0; partition < target.partitionCount(); partition++) {
            List<Object> keys = new ArrayList<>();
            target.claims().keys(partition).forEachRemaining(keys::add);
            target.claims()
                    .getAll(keys)
                    .values()
                    .forEach(stored -> owners.add(Claims.of(stored).owner()));
        }
        return owners;
    }

    /** Returns the part of an owner's name that names its table. */
    static String baseOf(String owner) {
        return Stream.of(owner.split(SEPARATOR, -1)).limit(3).collect(Collectors.joining(SEPARATOR));
    }

    /** Tells whether the list has an owner. It lacks one that entries name only if it was lost. */
    boolean isListed(String owner) {
        String base = baseOf(owner);
        int index = owner.equals(base) ? 0 : Integer.parseInt(owner.substring(base.length() + 1));
        return index < Listed.parse(target.owners().get(key(base))).size();
    }

    /** Tells whether any entry may have claims; {@code afresh} also if another job has just made the first. */
    boolean hasClaims(boolean afresh) {
        if (afresh && !hasClaims) {
            hasClaims = target.owners().get(key("")) != null;
        }
        return hasClaims;
    }

    /** Lists a table that is about to write an entry. */
    Owner register(SourceTable table, Layout layout) {
        Listed wanted = new Listed(table, job.addressOf(table.source()), job.jobId(), layout);
        while (true) {
            Place place = placeOf(table);
            Listed found = place.listed();
            if (found != null && found.layout == Layout.BY_ROW && layout == Layout.BY_TABLE) {
                return register(table, Layout.BY_ROW);
            } else if (wanted.equals(found) || list(place, wanted)) {
                Object first = target.owners().putIfAbsent(target.name(), place.name());
                Owner owner = new Owner(place.name(), first == null || first.equals(place.name()), layout);
                if (!owner.first || layout == Layout.BY_ROW) {
                    target.owners().putIfAbsent(key(""), "");
                    hasClaims = true;
                }
                return owner;
            }
        }
    }

    /** Returns a table as an owner, or null if no entry can be its own. */
    @Nullable
    Owner find(SourceTable table) {
        Place place = placeOf(table);
        Map<Object, Object> head = target.owners().getAll(List.of(target.name(), key("")));
        Object first = head.get(target.name());
        Listed found = place.listed();
        if (found != null) {
            return new Owner(place.name(), first == null || first.equals(place.name()), found.layout);
        }
        // Entries from before this list are the first table's to want them, and claims may name a table that it lacks.
        boolean adopts = first == null ? !target.entries().isEmpty() : first.equals(place.name());
        return adopts || head.containsKey(key("")) ? new Owner(place.name(), adopts, null) : null;
    }

    /** A table's place among those of the same name; after the last if it is not listed. */
    private record Place(String base, List<Listed> namesakes, int index) {
        String name() {
            return index == 0 ? base : base + SEPARATOR + index;
        }

        @Nullable
        Listed listed() {
            return index < namesakes.size() ? namesakes.get(index) : null;
        }
    }

    private Place placeOf(SourceTable table) {
        TableId id = table.table();
        String base = String.join(SEPARATOR, id.database(), id.schema(), id.table());
        List<Listed> namesakes = Listed.parse(target.owners().get(key(base)));
        String address = job.addressOf(table.source());
        Predicate<Listed> sameName = other -> other.table.source().equals(table.source());
        Predicate<Listed> sameServer = other -> other.address.equals(address);
        Predicate<Listed> ended = other -> !job.isLive(other.jobId);
        // A new job may give a source another name, or another address.
        int index = Stream.of(
                        sameName.and(sameServer),
                        sameName.and(ended),
                        sameServer.and(other -> !address.isEmpty()).and(ended))
                .flatMap(same -> namesakes.stream().filter(same))
                .findFirst()
                .map(namesakes::indexOf)
                .orElse(namesakes.size());
        return new Place(base, namesakes, index);
    }

    /** Tells whether the list was still as it had been read. */
    private boolean list(Place place, Listed table) {
        List<Listed> next = new ArrayList<>(place.namesakes);
        if (place.listed() == null) {
            next.add(table);
        } else {
            next.set(place.index, table);
        }
        return place.namesakes.isEmpty()
                ? target.owners().putIfAbsent(key(place.base), Listed.text(next)) == null
                : target.owners().replace(key(place.base), Listed.text(place.namesakes), Listed.text(next));
    }

    private String key(String owner) {
        return target.name() + SEPARATOR + owner;
    }
}
