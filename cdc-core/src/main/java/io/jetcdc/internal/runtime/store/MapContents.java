package io.jetcdc.internal.runtime.store;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a sink's map held when the job started.
 *
 * @param unknown whether it has entries that any table may own
 * @param tables those that have fed it, each with the address of its source
 */
public record MapContents(boolean unknown, Map<SourceTable, String> tables) {
    /** Stands for the source of a table where that is not known. */
    public static final String ANY_SOURCE = "";

    /** Returns a source's tables among those of some maps, or null if no entry can be its own. */
    public static @Nullable Set<TableId> of(Collection<MapContents> maps, String source, String address) {
        Set<TableId> held = maps.stream()
                .flatMap(map -> map.tables.entrySet().stream())
                .filter(table ->
                        List.of(source, ANY_SOURCE).contains(table.getKey().source())
                                || (!address.isEmpty() && table.getValue().equals(address)))
                .map(table -> table.getKey().table())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        return held.isEmpty() && maps.stream().noneMatch(MapContents::unknown) ? null : held;
    }

    byte[] encode() {
        Map<String, String> texts = new HashMap<>();
        tables.forEach((table, address) -> texts.put(table.text(), address));
        return Wire.toBytes(out -> {
            out.writeBoolean(unknown);
            Wire.writeStrings(out, texts);
        });
    }

    static MapContents decode(byte[] bytes) {
        return Wire.fromBytes(
                bytes,
                in -> new MapContents(
                        in.readBoolean(),
                        Wire.readStrings(in).entrySet().stream()
                                .collect(Collectors.toMap(
                                        table -> SourceTable.parse(table.getKey()), Map.Entry::getValue))));
    }
}
