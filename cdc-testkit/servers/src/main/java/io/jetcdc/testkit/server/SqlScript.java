package io.jetcdc.testkit.server;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;

/** Splits a script into statements the way {@code mysql} and {@code psql} do, and runs them. */
public final class SqlScript {

    private static final Pattern DELIMITER = Pattern.compile("(?i)DELIMITER[ \\t]+(\\S+)");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");
    private static final Pattern COPY = Pattern.compile("(?is)COPY\\s.*\\sFROM\\s+stdin\\b.*");

    private final String text;
    private final boolean postgres;
    private String delimiter = ";";
    private int at;

    private SqlScript(String text, boolean postgres) {
        this.text = text;
        this.postgres = postgres;
    }

    public static void run(Connection connection, String text) throws SQLException, IOException {
        SqlScript script = new SqlScript(text, connection.isWrapperFor(PGConnection.class));
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            while (script.skipToStatement()) {
                String sql = script.statement();
                try {
                    if (script.postgres && COPY.matcher(sql).matches()) {
                        connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, script.copyData());
                    } else if (!sql.isBlank()) {
                        statement.execute(sql);
                    }
                } catch (SQLException e) {
                    String start = sql.substring(0, Math.min(sql.length(), 200));
                    throw new SQLException(e.getMessage() + " in: " + start, e.getSQLState(), e.getErrorCode(), e);
                }
            }
        }
    }

    private boolean skipToStatement() {
        while (at < text.length()) {
            Matcher newDelimiter = here(DELIMITER);
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (!postgres && newDelimiter.lookingAt()) {
                delimiter = newDelimiter.group(1);
                at = newDelimiter.end();
            } else if (!skipComment()) {
                return true;
            }
        }
        return false;
    }

    private String statement() {
        int start = at;
        while (at < text.length() && !text.startsWith(delimiter, at)) {
            if (!skipComment() && !skipQuoted()) {
                at++;
            }
        }
        String sql = text.substring(start, Math.min(at, text.length()));
        at += delimiter.length();
        return sql;
    }

    private StringReader copyData() {
        skipPast("\n");
        int end = text.indexOf("\n\\.", at - 1);
        if (end < 0) {
            throw new IllegalArgumentException("COPY data does not end with \\.");
        }
        String data = text.substring(at, end + 1);
        at = end + 3;
        return new StringReader(data);
    }

    private boolean skipComment() {
        // MySQL reads 1--1 as arithmetic, and runs what stands in /*! */.
        boolean dashes = text.startsWith("--", at)
                && (postgres || at + 2 == text.length() || Character.isWhitespace(text.charAt(at + 2)));
        if (dashes || (!postgres && text.charAt(at) == '#')) {
            skipPast("\n");
            return true;
        }
        if (text.startsWith("/*", at) && (postgres || !text.startsWith("/*!", at))) {
            skipPast("*/");
            return true;
        }
        return false;
    }

    private boolean skipQuoted() {
        char quote = text.charAt(at);
        if (postgres && quote == '$') {
            Matcher tag = here(DOLLAR_QUOTE);
            if (!tag.lookingAt()) {
                return false;
            }
            at = tag.end();
            skipPast(tag.group());
            return true;
        }
        if (quote != '\'' && quote != '"' && (postgres || quote != '`')) {
            return false;
        }
        boolean escapes = postgres ? quote == '\'' && followsEscapePrefix() : quote != '`';
        at++;
        while (at < text.length() && (text.charAt(at) != quote || isDoubled(quote))) {
            at += text.charAt(at) == quote || (escapes && text.charAt(at) == '\\') ? 2 : 1;
        }
        at++;
        return true;
    }

    private boolean isDoubled(char quote) {
        return at + 1 < text.length() && text.charAt(at + 1) == quote;
    }

    private boolean followsEscapePrefix() {
        return at > 1
                && Character.toUpperCase(text.charAt(at - 1)) == 'E'
                && !Character.isJavaIdentifierPart(text.charAt(at - 2));
    }

    private Matcher here(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length());
    }

    private void skipPast(String end) {
        int found = text.indexOf(end, at);
        at = found < 0 ? text.length() : found + end.length();
    }
}
