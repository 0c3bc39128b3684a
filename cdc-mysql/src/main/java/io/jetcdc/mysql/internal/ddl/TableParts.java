package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What CREATE TABLE and ALTER TABLE ... ADD have in common: columns, keys and options. */
final class TableParts {
    final List<ColumnClause> columns = new ArrayList<>();
    final List<String> key = new ArrayList<>();
    final CharsetClause charset = new CharsetClause();
    final List<UniqueKey> uniqueKeys = new ArrayList<>();
    final List<ForeignKey> foreignKeys = new ArrayList<>();
    boolean unique;
    String engine = "";
    private final Tokens tokens;
    private final TableId table;

    TableParts(Tokens tokens, TableId table) {
        this.tokens = tokens;
        this.table = table;
    }

    static DdlException versioned() {
        return new DdlException("system-versioned tables are not supported");
    }

    /** Reads the columns and indexes of a list, after its opening parenthesis. */
    void list() {
        do {
            if (!takeIndex()) {
                column();
            }
        } while (tokens.take(","));
        tokens.expect(")");
    }

    ColumnClause column() {
        ColumnClause column = new ColumnClause(tokens, table);
        columns.add(column);
        unique |= column.isUnique();
        if (column.isUnique()) {
            uniqueKeys.add(new UniqueKey(column.name(), List.of(column.name())));
        }
        add(column.reference());
        if (column.isPrimary()) {
            key.clear();
            key.add(column.name());
        }
        return column;
    }

    /** Reads an index or a constraint if one comes next. */
    boolean takeIndex() {
        String constraint = "";
        if (tokens.take("CONSTRAINT")) {
            tokens.take("IF", "NOT", "EXISTS");
            if (!tokens.atAny("PRIMARY", "UNIQUE", "FOREIGN", "CHECK")) {
                constraint = tokens.name();
            }
        }
        if (tokens.take("PRIMARY")) {
            primaryKey();
        } else if (tokens.take("UNIQUE")) {
            uniqueKey(constraint);
        } else if (tokens.take("FOREIGN")) {
            skipToColumns();
            List<String> names = References.names(tokens);
            tokens.expect("REFERENCES");
            add(References.read(tokens, table, names));
        } else if (!tokens.atAny("KEY", "INDEX", "FULLTEXT", "SPATIAL", "CHECK")
                && !tokens.at("PERIOD", "FOR")
                && !tokens.at("VECTOR", "INDEX")
                && !tokens.at("VECTOR", "KEY")
                && !tokens.at("VECTOR", "(")) {
            return false;
        }
        tokens.skipItem();
        return true;
    }

    /** Reads a unique index after the word UNIQUE. One on a prefix or an expression, or one not in use, is no key. */
    void uniqueKey(String defaultName) {
        unique = true;
        tokens.takeAny("KEY", "INDEX");
        tokens.take("IF", "NOT", "EXISTS");
        String name = tokens.peek(0).isName() && !tokens.atAny("USING", "TYPE") ? tokens.name() : defaultName;
        skipToColumns();
        tokens.expect("(");
        List<String> names = new ArrayList<>();
        boolean usable = true;
        do {
            names.add(tokens.peek(0).isName() ? tokens.name() : "");
            tokens.takeAny("ASC", "DESC");
            usable &= tokens.atItemEnd();
            tokens.skipItem();
        } while (tokens.take(","));
        tokens.expect(")");
        while (!tokens.atItemEnd()) {
            usable &= !tokens.atAny("INVISIBLE", "IGNORED");
            tokens.skip();
        }
        if (usable) {
            uniqueKeys.add(new UniqueKey(name.isEmpty() ? names.get(0) : name, List.copyOf(names)));
        }
    }

    private void add(@Nullable ForeignKey foreignKey) {
        if (foreignKey != null) {
            foreignKeys.add(foreignKey);
        }
    }

    private void skipToColumns() {
        while (!tokens.atItemEnd() && !tokens.at("(")) {
            tokens.next();
        }
    }

    private void primaryKey() {
        skipToColumns();
        tokens.expect("(");
        key.clear();
        do {
            key.add(tokens.name());
            if (tokens.at("WITHOUT", "OVERLAPS")) {
                throw new DdlException("a primary key WITHOUT OVERLAPS is not supported");
            }
            tokens.skipItem();
        } while (tokens.take(","));
        tokens.expect(")");
    }

    /** Reads one table option, or moves past a token of one that does not matter. */
    void option() {
        if (tokens.at("WITH", "SYSTEM", "VERSIONING")) {
            throw versioned();
        } else if (tokens.take("ENGINE")) {
            engine = tokens.value();
        } else if (!charset.take(tokens)) {
            tokens.skip();
        }
    }

    /** Returns what a table with the given columns and key becomes by these parts. The key is spelled as its columns. */
    TableDef define(TableDef base, List<ColumnDef> columns, List<String> key, String charset) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (ColumnDef column : columns) {
            if (!names.add(column.name())) {
                throw new DdlException("the column " + column.name() + " exists already");
            }
        }
        List<String> spelled = key.stream()
                .map(name -> columns.get(indexOf(columns, name)).name())
                .toList();
        List<ColumnDef> keyed = columns.stream()
                .map(column -> spelled.contains(column.name()) ? notNull(column) : column)
                .toList();
        return new TableDef(
                keyed,
                spelled,
                charset,
                base.unique() || unique,
                "",
                Stream.concat(base.uniqueKeys().stream(), uniqueKeys.stream()).toList(),
                allForeignKeys(base),
                engine.isEmpty() ? base.engine() : engine,
                TableDef.Origin.LOG);
    }

    List<ForeignKey> allForeignKeys(TableDef base) {
        return Stream.concat(base.foreignKeys().stream(), foreignKeys.stream())
                .distinct()
                .toList();
    }

    private static ColumnDef notNull(ColumnDef column) {
        ColumnDef.Traits traits = column.traits();
        return column.withTraits(
                new ColumnDef.Traits(true, traits.autoIncrement(), traits.expression(), traits.excludedAs()));
    }

    static int indexOf(List<ColumnDef> columns, String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).isNamed(name)) {
                return i;
            }
        }
        throw new DdlException("there is no column " + name);
    }
}
