package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** An include or an exclude list of regular expressions, each matching a whole name whatever its case. */
public record NameFilter(List<Pattern> include, List<Pattern> exclude) implements Serializable {
    public static final NameFilter ALL = new NameFilter(List.of(), List.of());

    private static final int MAX_STEPS = 1_000_000;

    // A comma separates patterns, as in Debezium's properties, unless it is quoted, escaped or inside {} or [].
    private static final Pattern PIECE =
            Pattern.compile("\\\\Q.*?(?:\\\\E|$)|\\\\.|\\{[^}]*}|\\[[^]]*]|.", Pattern.DOTALL);

    /** Compiles what a user gave to the setter called {@code setting}. */
    public static List<Pattern> compile(String setting, String... patterns) {
        List<Pattern> compiled = new ArrayList<>();
        for (String list : patterns) {
            for (String pattern : split(list)) {
                if (pattern.isBlank()) {
                    throw new IllegalArgumentException(setting + " holds an empty pattern");
                }
                try {
                    compiled.add(pattern(pattern.strip()));
                } catch (PatternSyntaxException e) {
                    throw new IllegalArgumentException(
                            setting + " takes regular expressions, and '" + pattern + "' is none: " + e.getDescription()
                                    + ". For any name write .* and for a literal name \\Qname\\E",
                            e);
                }
            }
        }
        return List.copyOf(compiled);
    }

    /** Compiles one pattern. */
    public static Pattern pattern(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    /** Returns a matcher that gives up, with the remedy, on a pattern that would take very long. */
    public static Matcher matcher(Pattern pattern, String name) {
        return pattern.matcher(new CountedName(pattern, name));
    }

    /** Tells whether a pattern matches the whole of a name. */
    public static Predicate<String> matching(Pattern pattern) {
        return name -> matcher(pattern, name).matches();
    }

    /** Returns Java source for the pattern that matches just one name. */
    public static String javaLiteral(String name) {
        String pattern = name.replaceAll("[\\\\.,\\[\\]{}()*+?^$|\\s]", "\\\\$0");
        return '"' + pattern.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** Tells whether the exclude list matches a name, as opposed to the include list leaving it out. */
    public boolean excludes(String name) {
        return matchesAny(exclude, name);
    }

    /** Tells whether another filter has the same lists. */
    public boolean isLike(NameFilter other) {
        return include.toString().equals(other.include.toString())
                && exclude.toString().equals(other.exclude.toString());
    }

    public boolean keeps(String name) {
        return (include.isEmpty() || matchesAny(include, name)) && !matchesAny(exclude, name);
    }

    /** Returns the patterns of the include list that match none of the names. */
    public List<String> unmatched(Collection<String> names) {
        return include.stream()
                .filter(pattern -> names.stream().noneMatch(matching(pattern)))
                .map(Pattern::pattern)
                .toList();
    }

    private static List<String> split(String list) {
        List<String> patterns = new ArrayList<>();
        int start = 0;
        for (Matcher piece = PIECE.matcher(list); piece.find(); ) {
            if (piece.group().equals(",")) {
                patterns.add(list.substring(start, piece.start()));
                start = piece.end();
            }
        }
        patterns.add(list.substring(start));
        return patterns;
    }

    private static boolean matchesAny(List<Pattern> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> matcher(pattern, name).matches());
    }

    /** Java's patterns have no time limit, but each step reads a character. */
    private static final class CountedName implements CharSequence {
        private final Pattern pattern;
        private final String name;
        private int steps;

        CountedName(Pattern pattern, String name) {
            this.pattern = pattern;
            this.name = name;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "The pattern '" + pattern + "' takes more than a million steps to match '" + name + "'.",
                        "write it without a repetition inside a repetition.");
            }
            return name.charAt(index);
        }

        @Override
        public int length() {
            return name.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return name.subSequence(start, end);
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
