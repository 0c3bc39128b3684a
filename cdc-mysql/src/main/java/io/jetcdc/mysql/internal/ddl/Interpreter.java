package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out what a statement does to tables. It follows the clauses that bear on columns, keys, names and rows, and
 * passes over those that are known to be harmless. A table whose statement it cannot follow gets an unknown definition.
 */
public final class Interpreter {
    private static final String[] HARMLESS = {
        "ANALYZE", "OPTIMIZE", "FLUSH", "GRANT", "REVOKE", "SET", "RENAME", "INSTALL", "UNINSTALL", "RELEASE"
    };
    /** The names that online schema change tools give their copy of a table. */
    private static final Pattern SHADOW = Pattern.compile("_+(.+)_(?:new|gho)|lhmn_(.+)");

    private final LoggedStatement statement;
    private final Scope scope;
    private final Tokens tokens;
    private final Effects effects;

    private Interpreter(LoggedStatement statement, MySqlCatalog catalog, Scope scope) {
        this.statement = statement;
        this.scope = scope;
        this.tokens = new Tokens(statement, scope);
        this.effects = new Effects(catalog, scope);
    }

    public static Effects run(LoggedStatement statement, MySqlCatalog catalog, Scope scope) {
        Interpreter interpreter = new Interpreter(statement, catalog, scope);
        try {
            interpreter.statement();
        } catch (DdlException e) {
            interpreter.distrustMentioned(e);
        }
        return interpreter.effects;
    }

    /** Returns the definition in the output of SHOW CREATE TABLE. */
    public static TableDef definition(String database, String createTable, Scope scope) {
        Interpreter interpreter = new Interpreter(
                new LoggedStatement(createTable, database, SqlMode.PLAIN, ""), MySqlCatalog.EMPTY, scope);
        return attempt(() -> {
                    interpreter.tokens.expect("CREATE");
                    interpreter.tokens.expect("TABLE");
                    return interpreter.tableBody(interpreter.tokens.table());
                })
                .from(TableDef.Origin.SERVER);
    }

    private static TableDef attempt(Supplier<TableDef> definition) {
        try {
            return definition.get();
        } catch (DdlException e) {
            return TableDef.unknown(String.valueOf(e.getMessage()));
        }
    }

    private void distrustMentioned(DdlException cause) {
        for (TableId id : DataStatement.mentioned(new Tokens(statement, scope))) {
            TableDef table = effects.table(id);
            if (table != null) {
                effects.define(id, table.lost(String.valueOf(cause.getMessage())));
            }
        }
    }

    private void statement() {
        if (tokens.take("SET", "STATEMENT")) {
            while (!tokens.atEnd() && !tokens.take("FOR")) {
                tokens.skip();
            }
        }
        if (statement.usesTemporary() && tokens.atAny("ALTER", "RENAME", "TRUNCATE")) {
            throw new DdlException("a temporary table may have had its name");
        } else if (tokens.take("CREATE")) {
            create();
        } else if (tokens.take("ALTER")) {
            alter();
        } else if (tokens.take("DROP")) {
            drop();
        } else if (tokens.take("RENAME", "TABLE") || tokens.take("RENAME", "TABLES")) {
            rename();
        } else if (tokens.take("TRUNCATE")) {
            tokens.take("TABLE");
            effects.emptied().add(tokens.table());
        } else if (tokens.take("REPAIR")) {
            DataStatement.mentioned(tokens).stream()
                    .filter(id -> effects.table(id) != null)
                    .forEach(effects.unlogged()::add);
        } else if (!DataStatement.addTargets(tokens, effects) && !tokens.atEnd() && !tokens.atAny(HARMLESS)) {
            throw tokens.unexpected("a known statement");
        }
    }

    private void create() {
        boolean replace = tokens.take("OR", "REPLACE");
        if (tokens.takeAny("DATABASE", "SCHEMA")) {
            boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
            String database = scope.fold(tokens.name());
            if (replace) {
                dropDatabase(database);
            }
            if (!ifAbsent || effects.charset(database).isEmpty()) {
                databaseOptions(database, statement.serverCharset());
            }
        } else if (tokens.atAny("TABLE", "SEQUENCE")) {
            boolean sequence = tokens.next().is("SEQUENCE");
            boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
            TableId id = tokens.table();
            if (!ifAbsent || effects.table(id) == null) {
                effects.emptied().add(id);
                effects.define(id, sequence ? TableDef.SEQUENCE : asShadow(id, attempt(() -> tableBody(id))));
            }
        } else if (tokens.take("UNIQUE", "INDEX")) {
            Map.Entry<TableId, AlterTable> index = AlterTable.ofUniqueIndex(tokens);
            alterTable(index.getKey(), index.getValue(), () -> {});
        }
    }

    /** A tool's copy has its original's columns, the excluded ones too. */
    private TableDef asShadow(TableId id, TableDef table) {
        Matcher name = SHADOW.matcher(id.table());
        TableDef original = name.matches()
                ? effects.table(scope.id(id.database(), name.group(name.group(1) == null ? 2 : 1)))
                : null;
        return original == null ? table : MySqlExclusions.copied(original, table);
    }

    private TableDef tableBody(TableId id) {
        if (tokens.take("LIKE") || tokens.take("(", "LIKE")) {
            TableId model = tokens.table();
            TableDef table = effects.table(model);
            return table == null
                    ? TableDef.unknown("it is a copy of " + model)
                    : table.unconfirmed().withForeignKeys(List.of());
        }
        TableParts parts = new TableParts(tokens, id);
        if (!tokens.at("(", "SELECT") && tokens.take("(")) {
            parts.list();
        }
        while (!tokens.atEnd()) {
            if (tokens.atAny("SELECT", "TABLE", "VALUES") || tokens.at("(", "SELECT")) {
                throw new DdlException("CREATE TABLE ... SELECT was logged as a statement");
            } else if (tokens.take("SEQUENCE", "=", "1")) {
                return TableDef.SEQUENCE;
            }
            parts.option();
        }
        if (parts.columns.isEmpty()) {
            throw new DdlException("the statement lists no columns");
        }
        String inherited = effects.charset(id.database());
        String charset = parts.charset.ofTable(inherited, inherited);
        List<ColumnDef> columns =
                parts.columns.stream().map(column -> column.define(charset)).toList();
        return parts.define(TableDef.unknown("it is new"), columns, parts.key, charset);
    }

    private void alter() {
        tokens.take("ONLINE");
        boolean dropsDuplicates = tokens.take("IGNORE");
        tokens.take("ONLINE");
        if (tokens.takeAny("DATABASE", "SCHEMA")) {
            boolean unnamed = tokens.atAny("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE");
            String database = scope.fold(unnamed ? statement.database() : tokens.name());
            databaseOptions(database, effects.charset(database));
        } else if (tokens.take("TABLE")) {
            boolean ifExists = tokens.take("IF", "EXISTS");
            TableId id = tokens.table();
            if (!isAbsent(id, ifExists)) {
                AlterTable alter = new AlterTable(tokens, id);
                alter.movesRows = dropsDuplicates;
                alterTable(id, alter, alter::parse);
            }
        }
    }

    /** A statement with IF EXISTS is logged even if it did nothing. */
    private boolean isAbsent(TableId id, boolean ifExists) {
        boolean absent = ifExists && effects.table(id) == null;
        if (absent) {
            effects.define(id, null);
        }
        return absent;
    }

    private void alterTable(TableId id, AlterTable alter, Runnable parse) {
        TableDef old = effects.table(id);
        try {
            parse.run();
            TableDef altered = old == null ? null : old.unconfirmed();
            if (altered != null) {
                altered = altered.isKnown()
                        ? alter.apply(altered, effects.charset(id.database()))
                        : alter.lose(altered, altered.problem());
            }
            effects.touchedColumns().addAll(alter.touched());
            if (alter.changesDefinition()) {
                effects.define(id, altered);
            } else if (altered != null) {
                effects.amend(id, altered);
            }
        } catch (DdlException e) {
            effects.define(id, alter.lose(old == null ? TableDef.DENIED : old, String.valueOf(e.getMessage())));
        }
        if (alter.movesRows || (old != null && alter.changesEngine(old))) {
            effects.unlogged().add(id);
        }
        if (alter.exchanged != null) {
            effects.unlogged().add(alter.exchanged);
        }
        if (alter.detached != null) {
            effects.define(alter.detached, old == null ? null : old.unconfirmed());
            effects.unlogged().add(alter.detached);
        }
        if (alter.attached != null) {
            effects.define(alter.attached, null);
        }
        if (alter.newName != null && !alter.newName.equals(id)) {
            effects.rename(id, alter.newName);
        }
    }

    private void databaseOptions(String database, String current) {
        CharsetClause charset = new CharsetClause();
        while (!tokens.atEnd()) {
            if (!charset.take(tokens)) {
                tokens.next();
            }
        }
        effects.defineDatabase(database, charset.ofTable(current, statement.serverCharset()));
    }

    private void drop() {
        if (tokens.takeAny("DATABASE", "SCHEMA")) {
            tokens.take("IF", "EXISTS");
            dropDatabase(scope.fold(tokens.name()));
        } else if (tokens.takeAny("TABLE", "TABLES", "SEQUENCE")) {
            tokens.take("IF", "EXISTS");
            do {
                effects.define(tokens.table(), null);
            } while (tokens.take(","));
        } else if (tokens.take("INDEX")) {
            Map.Entry<TableId, AlterTable> index = AlterTable.ofDroppedIndex(tokens);
            alterTable(index.getKey(), index.getValue(), () -> {});
        }
    }

    private void dropDatabase(String database) {
        effects.tablesIn(database).forEach(id -> effects.define(id, null));
        effects.defineDatabase(database, null);
    }

    private void rename() {
        boolean ifExists = tokens.take("IF", "EXISTS");
        do {
            TableId from = tokens.table();
            tokens.skipWait();
            tokens.expect("TO");
            TableId to = tokens.table();
            if (!isAbsent(from, ifExists)) {
                effects.rename(from, to);
            }
        } while (tokens.take(","));
    }
}
