package io.jetcdc.internal.request;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a statement does to a transaction, judged by its first words. A misjudged one is left untagged. */
enum SqlKind {
    READ,
    /** Changes rows, and behaves the same inside a transaction as outside. */
    WRITE,
    /** May change rows, but may also end a transaction or refuse to run in one. */
    OTHER_WRITE,
    BEGIN,
    END,
    /** May end the transaction or roll part of it back. */
    OTHER;

    private static final Pattern FIRST_WORDS = Pattern.compile(
            "(?:[\\s({?=]++|/\\*.*?\\*/|(?:--|#)[^\\n]*+)*+([a-z]++)\\s*+([a-z]*+)\\s*+([a-z]*+)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern WRITING_CLAUSE =
            Pattern.compile("[()]\\s*+(?:insert|update|delete|merge)\\s", Pattern.CASE_INSENSITIVE);

    static SqlKind of(String sql) {
        Matcher words = FIRST_WORDS.matcher(sql);
        if (!words.lookingAt()) {
            return OTHER;
        }
        String second = words.group(2).toLowerCase(Locale.ROOT);
        return switch (words.group(1).toLowerCase(Locale.ROOT)) {
            case "select", "show", "values", "table" -> READ;
            case "insert", "update", "delete", "merge", "replace" -> WRITE;
            case "with" -> WRITING_CLAUSE.matcher(sql).find() ? WRITE : READ;
            case "call", "do", "load", "copy", "execute", "truncate" -> OTHER_WRITE;
            case "begin", "start" -> BEGIN;
            case "xa" -> second.equals("commit") || second.equals("rollback") ? END : BEGIN;
            case "commit", "end", "abort", "rollback" -> {
                String rest = second + " " + words.group(3).toLowerCase(Locale.ROOT);
                yield rest.matches("(?:to|and) .*|.* (?:to|and)") ? OTHER : END;
            }
            default -> OTHER;
        };
    }
}
