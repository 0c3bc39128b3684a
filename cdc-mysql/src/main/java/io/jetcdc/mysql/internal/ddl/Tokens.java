package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** A cursor over the tokens of one statement. The server accepted it, so only what matters is looked at. */
final class Tokens {
    private static final int LOOK_AHEAD = 5;

    private final LoggedStatement statement;
    private final Scope scope;
    private final Lexer lexer;
    private final List<Token> ahead = new ArrayList<>(LOOK_AHEAD);

    Tokens(LoggedStatement statement, Scope scope) {
        this.statement = statement;
        this.scope = scope;
        this.lexer = new Lexer(statement.sql(), statement.mode(), scope.mariaDb());
    }

    SqlMode mode() {
        return statement.mode();
    }

    String decode(String charset, byte[] bytes) {
        return statement.decoder().apply(charset, bytes);
    }

    boolean mariaDb() {
        return scope.mariaDb();
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    Token next() {
        peek(0);
        return ahead.remove(0);
    }

    boolean atEnd() {
        return peek(0).type() == Token.Type.END || peek(0).is(";");
    }

    /** Tells whether an item of a list ends here. */
    boolean atItemEnd() {
        return atEnd() || at(",") || at(")");
    }

    boolean at(String... sequence) {
        for (int i = 0; i < sequence.length; i++) {
            if (!peek(i).is(sequence[i])) {
                return false;
            }
        }
        return true;
    }

    boolean atAny(String... keywords) {
        return Arrays.stream(keywords).anyMatch(peek(0)::is);
    }

    /** Moves past a sequence of keywords or symbols if it comes next. */
    boolean take(String... sequence) {
        boolean found = at(sequence);
        if (found) {
            ahead.subList(0, sequence.length).clear();
        }
        return found;
    }

    boolean takeAny(String... keywords) {
        return Arrays.stream(keywords).anyMatch(this::take);
    }

    void expect(String keyword) {
        if (!take(keyword)) {
            throw unexpected(keyword);
        }
    }

    DdlException unexpected(String wanted) {
        return new DdlException("expected " + wanted + " but found '" + peek(0).text() + "'");
    }

    String name() {
        if (!peek(0).isName()) {
            throw unexpected("a name");
        }
        return next().text();
    }

    /** Reads a column's name, which MariaDB allows to be qualified. */
    String column() {
        String name = name();
        while (take(".")) {
            name = name();
        }
        return name;
    }

    TableId table() {
        return table(statement.database());
    }

    TableId table(String defaultDatabase) {
        take(".");
        String first = name();
        return take(".") ? scope.id(first, name()) : scope.id(defaultDatabase, first);
    }

    /** Reads an option's value in lower case, after its optional equals sign. */
    String value() {
        take("=");
        return next().text().toLowerCase(Locale.ROOT);
    }

    int number() {
        if (!peek(0).text().matches("\\d{1,10}")) {
            throw unexpected("a number");
        }
        return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(next().text()));
    }

    /** Moves past one token, or past a whole group in parentheses. */
    void skip() {
        if (next().is("(")) {
            finishGroup();
        }
    }

    /** Moves past the parenthesis that closes the group which the cursor is in. */
    void finishGroup() {
        finishGroup(token -> {});
    }

    void finishGroup(Consumer<Token> passed) {
        for (int depth = 1; depth > 0 && !atEnd(); ) {
            Token token = next();
            passed.accept(token);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
    }

    void skipItem() {
        while (!atItemEnd()) {
            skip();
        }
    }

    /** Moves past MariaDB's limit on waiting for a lock. */
    void skipWait() {
        if (take("WAIT")) {
            next();
        } else {
            take("NOWAIT");
        }
    }
}
