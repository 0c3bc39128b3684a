package io.jetcdc.cache.internal.spec;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the names that a user gives. */
public final class Names {
    private Names() {}

    public static String of(String what, String name) {
        if (Objects.requireNonNull(name, what).isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(what + " must have visible characters and no control characters");
        }
        return name;
    }

    public static String map(String name) {
        if (of("A map's name", name).startsWith("__")) {
            throw new IllegalArgumentException(
                    "The name '" + name + "' starts with '__', as only Hazelcast's own maps do. Choose another");
        }
        return name;
    }

    public static String table(String name) {
        if (of("A table's name", name).indexOf('.') < 1 || name.endsWith(".")) {
            throw new IllegalArgumentException(
                    "Write the table '" + name + "' as schema.table, or database.table on MySQL");
        }
        return name;
    }

    public static List<String> columns(String what, String... names) {
        List<String> columns =
                Stream.of(names).map(name -> of("A column's name", name)).toList();
        if (columns.isEmpty() || Set.copyOf(columns).size() < columns.size()) {
            throw new IllegalArgumentException(what + " needs one column or more, each once, and has " + columns);
        }
        return columns;
    }

    /** Returns the pattern that matches one name, in its case. */
    public static String pattern(String name) {
        return "(?-i)" + Pattern.quote(name);
    }

    static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
