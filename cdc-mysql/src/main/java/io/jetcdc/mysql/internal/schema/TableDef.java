package io.jetcdc.mysql.internal.schema;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.TableFilter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, or the reason why there is none.
 *
 * @param columns all columns in their order, invisible and generated ones included; with a problem, the last known ones
 * @param key the names of the primary key's columns, as they stand in {@code columns}
 * @param charset the default for new columns
 * @param unique whether there may be a unique index, for which MariaDB can log a hidden column
 * @param problem why the table cannot be decoded, or empty
 * @param foreignKeys those that cascade; until the server has confirmed them, also some that it no longer has
 * @param engine in lower case, or empty if not known
 */
public record TableDef(
        List<ColumnDef> columns,
        List<String> key,
        String charset,
        boolean unique,
        String problem,
        List<UniqueKey> uniqueKeys,
        List<ForeignKey> foreignKeys,
        String engine,
        Origin origin) {
    /** Stands for a sequence, which logs rows but is not captured. */
    public static final TableDef SEQUENCE = unknown("it is a sequence");

    public static final TableDef DENIED = unknown("the user may not read it");
    public static final String PRIMARY = "PRIMARY";

    /** Where a definition comes from. Stored formats use the names. */
    public enum Origin {
        /** From DDL in the log; the server has yet to confirm it. */
        LOG,
        SERVER,
        /** From the server, which shows the user only the columns that it may read. More may follow the last. */
        GRANTED_COLUMNS
    }

    public TableDef(List<ColumnDef> columns, List<String> key, String charset, boolean unique, String problem) {
        this(columns, key, charset, unique, problem, List.of(), List.of(), "", Origin.LOG);
    }

    public static TableDef unknown(String problem) {
        return new TableDef(List.of(), List.of(), "", false, problem);
    }

    public boolean isKnown() {
        return problem.isEmpty();
    }

    public boolean isSequence() {
        return problem.equals(SEQUENCE.problem);
    }

    public boolean isDenied() {
        return problem.equals(DENIED.problem);
    }

    public boolean isConfirmed() {
        return origin != Origin.LOG;
    }

    public boolean isPartial() {
        return origin == Origin.GRANTED_COLUMNS;
    }

    /** Says why a captured table whose definition is not known cannot be read. */
    public Finding refusal(TableId id) {
        return Finding.error(
                "The table " + id + " cannot be captured: " + problem + ".",
                isDenied() ? "GRANT SELECT on it to the user, or exclude it." : "exclude it, or change it.");
    }

    public TableDef requireKnown(TableId id) {
        if (!isKnown()) {
            throw new CdcException(refusal(id).toString());
        }
        return this;
    }

    public @Nullable ColumnDef column(String name) {
        return columns.stream()
                .filter(column -> column.isNamed(name))
                .findFirst()
                .orElse(null);
    }

    public TableDef withColumns(List<ColumnDef> newColumns) {
        return new TableDef(
                List.copyOf(newColumns), key, charset, unique, problem, uniqueKeys, foreignKeys, engine, origin);
    }

    public TableDef withKey(List<String> newKey) {
        return new TableDef(columns, newKey, charset, unique, problem, uniqueKeys, foreignKeys, engine, origin);
    }

    public TableDef withForeignKeys(List<ForeignKey> keys) {
        return new TableDef(columns, key, charset, unique, problem, uniqueKeys, List.copyOf(keys), engine, origin);
    }

    public TableDef from(Origin newOrigin) {
        return new TableDef(columns, key, charset, unique, problem, uniqueKeys, foreignKeys, engine, newOrigin);
    }

    /** Returns this as a definition that the server must confirm. One of granted columns cannot follow DDL at all. */
    public TableDef unconfirmed() {
        return isPartial() ? lost("it was altered, and the user sees only some of its columns") : from(Origin.LOG);
    }

    /** Returns an unknown definition that remembers the exclusions and the foreign keys of this one. */
    public TableDef lost(String why) {
        return new TableDef(columns, key, charset, unique, why, uniqueKeys, foreignKeys, engine, Origin.LOG);
    }

    /** Returns the records' key: the primary key, else the first unique one of captured NOT NULL columns, else none. */
    public UniqueKey recordKey(TableId id, TableFilter filter) {
        if (!key.isEmpty()) {
            return new UniqueKey(PRIMARY, key);
        }
        return uniqueKeys.stream()
                .filter(index -> index.columns().stream()
                        .map(this::column)
                        .allMatch(column ->
                                column != null && column.traits().notNull() && keeps(id, filter, column, false)))
                .findFirst()
                .orElse(new UniqueKey("", List.of()));
    }

    public List<ColumnDef> keyColumns(TableId id, TableFilter filter) {
        return recordKey(id, filter).columns().stream()
                .map(name -> Objects.requireNonNull(column(name)))
                .toList();
    }

    /** Returns the columns that the filter keeps. */
    public List<ColumnDef> captured(TableId id, TableFilter filter) {
        return columns.stream()
                .filter(column -> keeps(id, filter, column, key.contains(column.name())))
                .toList();
    }

    public TableSchema schema(TableId id, TableFilter filter) {
        return schema(id, filter, captured(id, filter));
    }

    /** Returns the schema of rows that have some of the columns, among them the key's. */
    public TableSchema schema(TableId id, TableFilter filter, List<ColumnDef> some) {
        return new TableSchema(
                id,
                some.stream().map(ColumnDef::toColumn).toList(),
                keyColumns(id, filter).stream().mapToInt(some::indexOf).toArray());
    }

    private static boolean keeps(TableId id, TableFilter filter, ColumnDef column, boolean inKey) {
        return column.kind() != Kind.HIDDEN
                && filter.keeps(id, column.name(), column.traits().excludedAs(), inKey);
    }
}
