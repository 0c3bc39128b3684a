package io.jetcdc.internal.model.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table of one source. Shards have tables of the same name. */
public record SourceTable(String source, TableId table) {
    /** Returns a text without commas or line ends, which {@link #parse} reads. */
    public String text() {
        return Stream.of(source, table.database(), table.schema(), table.table())
                .map(name -> URLEncoder.encode(name, UTF_8))
                .collect(Collectors.joining(" "));
    }

    public static SourceTable parse(String text) {
        List<String> names = Stream.of(text.split(" ", -1))
                .map(word -> URLDecoder.decode(word, UTF_8))
                .toList();
        return new SourceTable(names.get(0), new TableId(names.get(1), names.get(2), names.get(3)));
    }

    public static String text(Collection<SourceTable> tables) {
        return tables.stream().map(SourceTable::text).sorted().collect(Collectors.joining(","));
    }

    public static Set<SourceTable> parseAll(String text) {
        return Stream.of(text.split(",", -1))
                .filter(part -> !part.isEmpty())
                .map(SourceTable::parse)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
