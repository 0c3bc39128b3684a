package io.jetcdc.internal.spi.url;

import io.jetcdc.internal.spi.NameFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns tables or columns, as people type them, into the patterns of an include list. A text is a name, with or without
 * quotes and the levels above it, or a regular expression. One that could be either matches as both.
 */
public enum TypedNames {
    TABLES(2),
    COLUMNS(3);

    private static final String QUOTED = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|'(?:[^']|'')++'";
    private static final Pattern PART =
            Pattern.compile("\\G(" + QUOTED + "|[^\"`.\\\\*+?\\[\\](){}|^]++)(?:\\.(?!$)|$)");
    private static final Pattern PIECE = Pattern.compile(
            "(?<![^\\s,.])(?:" + QUOTED + ")|\\\\Q.*?(?:\\\\E|$)|\\\\.|\\{[^}]*}|\\[[^]]*]|.", Pattern.DOTALL);
    private static final int MAX_LENGTH = 100_000;

    /** The number of parts in the names that patterns are matched against. */
    private final int levels;

    TypedNames(int levels) {
        this.levels = levels;
    }

    /** Returns the names one by one, or throws {@link IllegalArgumentException} that names {@code setting}. */
    public static List<String> split(String setting, List<String> lists) {
        List<String> names = new ArrayList<>();
        for (String list : lists) {
            if (list.length() > MAX_LENGTH) {
                throw new IllegalArgumentException(setting + " holds a text of more than 100,000 characters");
            }
            int start = 0;
            for (Matcher piece = PIECE.matcher(list); piece.find(); ) {
                if (piece.group().equals(",")) {
                    names.add(list.substring(start, piece.start()).strip());
                    start = piece.end();
                }
            }
            names.add(list.substring(start).strip());
        }
        names.stream().filter(name -> parts(name).isEmpty()).forEach(name -> NameFilter.compile(setting, name));
        return List.copyOf(names);
    }

    /** Tells whether a text is a name and no regular expression. */
    public static boolean isName(String typed) {
        return !parts(typed).isEmpty();
    }

    /** Returns a pattern for each name; {@code database} is the one that is read, or null if that is not known. */
    public String[] patterns(List<String> names, @Nullable String database) {
        return names.stream().map(name -> pattern(name, database)).toArray(String[]::new);
    }

    /** Puts back, into a message that quotes patterns, the names that they were made of. */
    public String asTyped(String message, List<String> names, @Nullable String database) {
        String text = message;
        for (String name : names) {
            text = text.replace("'" + pattern(name, database) + "'", "'" + name + "'");
        }
        return text;
    }

    private String pattern(String typed, @Nullable String database) {
        List<String> parts = parts(typed);
        if (parts.isEmpty()) {
            // Without any of these it could never match the dot after a schema.
            boolean bare = typed.chars().noneMatch(c -> ".\\[".indexOf(c) >= 0);
            return bare ? ".*\\.(?:" + Pattern.quote(typed) + "|" + typed + ")" : typed;
        }
        boolean withDatabase =
                parts.size() == levels + 1 && (database == null || database.equalsIgnoreCase(unquoted(parts.get(0))));
        String name = (parts.size() < levels ? ".*\\." : "")
                + parts.stream()
                        .skip(withDatabase ? 1 : 0)
                        .map(TypedNames::literal)
                        .collect(Collectors.joining("\\."));
        if (parts.size() < levels || parts.stream().anyMatch(TypedNames::isQuoted)) {
            return name;
        }
        return withDatabase || typed.contains("$") ? "(?:" + name + "|" + typed + ")" : typed;
    }

    /** Returns the parts of a name with their quotes, or none if the text is no name. */
    private static List<String> parts(String typed) {
        List<String> parts = new ArrayList<>();
        int end = 0;
        for (Matcher part = PART.matcher(typed); part.find(); end = part.end()) {
            parts.add(part.group(1));
        }
        return end == typed.length() ? parts : List.of();
    }

    /** As in SQL, a name in quotes keeps its case. */
    private static String literal(String part) {
        if (isQuoted(part)) {
            return "(?-i:" + Pattern.quote(unquoted(part)) + ")";
        }
        return part.matches("(?U)\\w+") ? part : Pattern.quote(part);
    }

    private static boolean isQuoted(String part) {
        return part.matches(QUOTED);
    }

    private static String unquoted(String part) {
        String quote = part.substring(0, 1);
        return isQuoted(part) ? part.substring(1, part.length() - 1).replace(quote + quote, quote) : part;
    }
}
