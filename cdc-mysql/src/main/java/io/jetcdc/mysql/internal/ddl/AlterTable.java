package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clauses of one ALTER TABLE. As on the server, they all refer to the columns from before the statement. */
final class AlterTable {
    /** The clauses that have no word of their own below and are known to leave every row as it is. */
    private static final String[] HARMLESS = {
        "ALGORITHM",
        "LOCK",
        "FORCE",
        "COMMENT",
        "AUTO_INCREMENT",
        "ROW_FORMAT",
        "KEY_BLOCK_SIZE",
        "ENGINE",
        "DEFAULT",
        "CHARACTER",
        "CHAR",
        "CHARSET",
        "COLLATE",
        "ENABLE",
        "DISABLE",
        "STATS_PERSISTENT",
        "STATS_AUTO_RECALC",
        "STATS_SAMPLE_PAGES",
        "COMPRESSION",
        "ENCRYPTION",
        "ENCRYPTED",
        "PAGE_COMPRESSED",
        "TABLESPACE",
        "AUTOEXTEND_SIZE",
        "MAX_ROWS",
        "MIN_ROWS",
        "AVG_ROW_LENGTH",
        "PACK_KEYS",
        "CHECKSUM",
        "WITH",
        "WITHOUT",
        "PARTITION",
        "REMOVE"
    };

    private final Tokens tokens;
    private final TableParts parts;
    private final Map<String, String> renamed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    /** The old name for each clause that redefines a column. */
    private final Map<ColumnClause, String> replaces = new HashMap<>();
    /** The names that follow IF EXISTS or IF NOT EXISTS. */
    private final Set<String> optional = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private final Set<String> droppedIndexes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> touched = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private boolean dropsKey;
    private @Nullable CharsetClause conversion;

    @Nullable
    TableId newName;
    /** Whether rows may come or go without being logged. */
    boolean movesRows;
    /** The table that a partition is exchanged with. */
    @Nullable
    TableId exchanged;
    /** The table that a partition becomes. */
    @Nullable
    TableId detached;
    /** The table that becomes a partition. */
    @Nullable
    TableId attached;

    AlterTable(Tokens tokens, TableId table) {
        this.tokens = tokens;
        this.parts = new TableParts(tokens, table);
    }

    /** Reads CREATE UNIQUE INDEX, after its first two words, and returns it with its table. */
    static Map.Entry<TableId, AlterTable> ofUniqueIndex(Tokens tokens) {
        tokens.take("IF", "NOT", "EXISTS");
        String name = tokens.name();
        while (!tokens.atEnd() && !tokens.take("ON")) {
            tokens.next();
        }
        TableId table = tokens.table();
        AlterTable alter = new AlterTable(tokens, table);
        alter.parts.uniqueKey(name);
        return Map.entry(table, alter);
    }

    /** Reads DROP INDEX, after those words, and returns it with its table. */
    static Map.Entry<TableId, AlterTable> ofDroppedIndex(Tokens tokens) {
        tokens.take("IF", "EXISTS");
        String name = tokens.name();
        tokens.expect("ON");
        TableId table = tokens.table();
        AlterTable alter = new AlterTable(tokens, table);
        alter.dropIndex(name);
        return Map.entry(table, alter);
    }

    void parse() {
        tokens.skipWait();
        while (!tokens.atEnd()) {
            clause();
            while (!tokens.atEnd() && !tokens.take(",")) {
                parts.option();
            }
        }
    }

    boolean changesDefinition() {
        return !parts.columns.isEmpty()
                || !parts.key.isEmpty()
                || !parts.charset.or("").isEmpty()
                || !renamed.isEmpty()
                || !dropped.isEmpty()
                || dropsKey
                || conversion != null;
    }

    /** Returns the old and new names of the columns whose values {@link #apply} could not prove unchanged. */
    Set<String> touched() {
        return touched;
    }

    boolean changesEngine(TableDef table) {
        return !parts.engine.isEmpty() && !parts.engine.equals(table.engine());
    }

    /** Returns a definition that cannot follow this statement, with the foreign keys that it may have gained. */
    TableDef lose(TableDef table, String why) {
        return table.lost(why).withForeignKeys(parts.allForeignKeys(table));
    }

    private void clause() {
        if (tokens.take("ADD")) {
            add();
        } else if (tokens.take("DROP")) {
            drop();
        } else if (tokens.atAny("CHANGE", "MODIFY")) {
            boolean renames = tokens.next().is("CHANGE");
            tokens.take("COLUMN");
            boolean ifExists = tokens.take("IF", "EXISTS");
            String old = renames ? tokens.column() : null;
            ColumnClause column = parts.column();
            replaces.put(column, note(old == null ? column.name() : old, ifExists));
        } else if (tokens.take("RENAME")) {
            rename();
        } else if (tokens.take("CONVERT")) {
            convert();
        } else if (tokens.take("EXCHANGE", "PARTITION")) {
            exchanged = otherTable();
        } else if (tokens.takeAny("TRUNCATE", "DISCARD", "IMPORT", "REORGANIZE", "REPAIR")) {
            movesRows = true;
            skipRest();
        } else if (tokens.at("ORDER", "BY") || tokens.peek(1).is("PARTITION")) {
            skipRest();
        } else if (tokens.take("ALTER")) {
            tokens.skipItem();
        } else {
            movesRows |= !tokens.atAny(HARMLESS);
        }
    }

    private void dropIndex(String name) {
        dropsKey |= name.equalsIgnoreCase(TableDef.PRIMARY);
        droppedIndexes.add(name);
    }

    private void add() {
        if (tokens.at("SYSTEM", "VERSIONING")) {
            throw TableParts.versioned();
        } else if (tokens.at("PARTITION")) {
            skipRest();
        } else if (tokens.take("COLUMN") || !parts.takeIndex()) {
            boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
            int first = parts.columns.size();
            if (tokens.take("(")) {
                parts.list();
            } else {
                parts.column();
            }
            parts.columns.subList(first, parts.columns.size()).forEach(column -> note(column.name(), ifAbsent));
        }
    }

    private void drop() {
        if (tokens.take("PARTITION")) {
            movesRows = true;
            skipRest();
        } else if (tokens.take("PRIMARY", "KEY")) {
            dropsKey = true;
        } else if (tokens.takeAny("INDEX", "KEY", "CONSTRAINT")) {
            tokens.take("IF", "EXISTS");
            dropIndex(tokens.name());
        } else if (tokens.atAny("FOREIGN", "CHECK") || tokens.at("PERIOD", "FOR") || tokens.at("PERIOD", "IF")) {
            tokens.skipItem();
        } else {
            tokens.take("COLUMN");
            boolean ifExists = tokens.take("IF", "EXISTS");
            dropped.add(note(tokens.column(), ifExists));
        }
    }

    private void rename() {
        if (tokens.take("COLUMN")) {
            boolean ifExists = tokens.take("IF", "EXISTS");
            String old = note(tokens.name(), ifExists);
            tokens.expect("TO");
            renamed.put(old, tokens.name());
        } else if (tokens.takeAny("INDEX", "KEY")) {
            tokens.skipItem();
        } else {
            tokens.takeAny("TO", "AS", "=");
            newName = tokens.table();
        }
    }

    private void convert() {
        if (tokens.take("TO")) {
            conversion = new CharsetClause();
            conversion.take(tokens);
            conversion.take(tokens);
        } else if (tokens.take("PARTITION")) {
            detached = otherTable();
        } else {
            attached = otherTable();
        }
    }

    private TableId otherTable() {
        while (!tokens.atEnd() && !tokens.take("TABLE")) {
            tokens.next();
        }
        TableId other = tokens.table();
        movesRows = true;
        skipRest();
        return other;
    }

    private String note(String column, boolean isOptional) {
        if (isOptional) {
            optional.add(column);
        }
        return column;
    }

    private void skipRest() {
        while (!tokens.atEnd()) {
            tokens.next();
        }
    }

    TableDef apply(TableDef table, String databaseCharset) {
        String converted = conversion == null ? "" : conversion.ofTable("", databaseCharset);
        String charset = parts.charset.ofTable(converted.isEmpty() ? table.charset() : converted, databaseCharset);
        Stream.concat(dropped.stream(), renamed.keySet().stream())
                .filter(name -> !optional.contains(name))
                .forEach(name -> TableParts.indexOf(table.columns(), name));

        List<ColumnDef> columns = new ArrayList<>();
        Map<String, String> oldNames = new HashMap<>();
        List<ColumnClause> unplaced = new ArrayList<>(parts.columns);
        for (ColumnDef old : table.columns()) {
            if (dropped.contains(old.name())) {
                continue;
            }
            ColumnClause clause = parts.columns.stream()
                    .filter(candidate -> old.isNamed(replaces.getOrDefault(candidate, "")))
                    .findFirst()
                    .orElse(null);
            ColumnDef column = clause == null
                    ? old.withName(renamed.getOrDefault(old.name(), old.name()))
                    : clause.define(charset).excludedAs(old.traits().excludedAs());
            if (clause != null && clause.mayConvert(old)) {
                touched.add(column.name());
            }
            columns.add(column);
            oldNames.put(column.name(), old.name());
            if (clause != null && !clause.isFirst() && clause.after() == null) {
                unplaced.remove(clause);
            }
        }
        unplaced.forEach(clause -> place(clause, clause.define(charset), columns));
        if (!converted.isEmpty()) {
            columns.replaceAll(column -> ColumnClause.converted(column, converted));
        }

        // A part of the key goes to the first column that had its name, or that was added under it.
        List<String> key = table.key().stream()
                .filter(part -> !dropsKey)
                .flatMap(part -> columns.stream()
                        .map(ColumnDef::name)
                        .filter(name -> oldNames.getOrDefault(name, name).equalsIgnoreCase(part))
                        .limit(1))
                .toList();
        TableDef altered =
                parts.define(withUniqueKeys(table, oldNames), columns, key.isEmpty() ? parts.key : key, charset);
        compare(table, altered, oldNames);
        return altered;
    }

    private TableDef withUniqueKeys(TableDef table, Map<String, String> oldNames) {
        List<UniqueKey> kept = new ArrayList<>();
        for (UniqueKey index : table.uniqueKeys()) {
            List<String> names = index.columns().stream()
                    .flatMap(part ->
                            oldNames.keySet().stream().filter(name -> part.equalsIgnoreCase(oldNames.get(name))))
                    .toList();
            if (!names.isEmpty() && !droppedIndexes.contains(index.name())) {
                kept.add(new UniqueKey(index.name(), names));
            }
        }
        return new TableDef(
                table.columns(),
                table.key(),
                table.charset(),
                table.unique(),
                "",
                kept,
                table.foreignKeys(),
                table.engine(),
                table.origin());
    }

    private void compare(TableDef before, TableDef after, Map<String, String> oldNames) {
        touched.addAll(dropped);
        boolean redefines = !replaces.isEmpty() || conversion != null;
        for (ColumnDef column : after.columns()) {
            ColumnDef old = before.column(oldNames.getOrDefault(column.name(), ""));
            if (old == null) {
                if (parts.columns.stream().anyMatch(clause -> column.isNamed(clause.name()) && clause.fillsRows())) {
                    touched.add(column.name());
                }
            } else if (!old.name().equals(column.name())
                    || !column.holdsValuesOf(old)
                    || (redefines && column.isGenerated())) {
                // An expression can give another result for the same values in another type.
                touched.add(old.name());
                touched.add(column.name());
            }
        }
    }

    private void place(ColumnClause clause, ColumnDef column, List<ColumnDef> columns) {
        String old = replaces.get(clause);
        boolean exists = has(columns, column.name());
        if (old == null ? exists && optional.contains(column.name()) : !exists && optional.contains(old)) {
            return;
        }
        ColumnDef placed = old == null
                ? column
                : column.excludedAs(columns.remove(TableParts.indexOf(columns, column.name()))
                        .traits()
                        .excludedAs());
        String after = clause.after();
        columns.add(
                clause.isFirst() ? 0 : after == null ? columns.size() : TableParts.indexOf(columns, after) + 1, placed);
    }

    private static boolean has(List<ColumnDef> columns, String name) {
        return columns.stream().anyMatch(column -> column.isNamed(name));
    }
}
