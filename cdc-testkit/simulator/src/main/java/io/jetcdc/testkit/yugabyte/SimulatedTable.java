package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table with every version of its columns and rows. */
final class SimulatedTable {
    final String id;
    final String name;
    final boolean colocated;
    final long createdAt = System.nanoTime();
    final List<List<Attribute>> versions = new ArrayList<>();
    /** Also those that have been split. */
    final List<SimulatedTablet> tablets = new ArrayList<>();
    /** By key and commit time; an empty row is a deleted one. */
    final NavigableMap<String, TreeMap<Long, Map<String, Object>>> history = new TreeMap<>();

    SimulatedTable(String id, String name, boolean colocated, List<Attribute> columns) {
        this.id = id;
        this.name = name;
        this.colocated = colocated;
        versions.add(columns);
    }

    int version() {
        return versions.size() - 1;
    }

    List<Attribute> columns() {
        return versions.get(version());
    }

    boolean hasKey() {
        return columns().stream().anyMatch(Attribute::key);
    }

    List<SimulatedTablet> leaves() {
        return tablets.stream().filter(tablet -> tablet.children.isEmpty()).toList();
    }

    /** Returns four hexadecimal digits of hash, then the key's values. */
    String keyOf(Map<String, Object> row) {
        String values = columns().stream()
                .filter(Attribute::key)
                .map(column -> String.valueOf(row.get(column.name())))
                .collect(Collectors.joining("|"));
        return Integer.toHexString((values.hashCode() * 0x9E3779B9) >>> 16 | 0x10000)
                        .substring(1)
                + values;
    }

    @Nullable
    Map<String, Object> rowAt(String key, long time) {
        TreeMap<Long, Map<String, Object>> row = history.get(key);
        Map.Entry<Long, Map<String, Object>> version = row == null ? null : row.floorEntry(time);
        return version == null || version.getValue().isEmpty() ? null : version.getValue();
    }
}
