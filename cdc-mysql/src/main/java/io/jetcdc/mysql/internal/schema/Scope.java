package io.jetcdc.mysql.internal.schema;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.RequestMarks;
import io.jetcdc.internal.spi.TableFilter;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which names matter, and how the server spells them.
 *
 * @param foldsCase whether the server ignores the case of database and table names
 */
public record Scope(
        TableFilter filter,
        boolean foldsCase,
        boolean mariaDb,
        @Nullable MappingTable mapping) {
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");

    public String fold(String name) {
        return foldsCase ? name.toLowerCase(Locale.ROOT) : name;
    }

    public TableId id(String database, String table) {
        return new TableId(fold(database), fold(database), fold(table));
    }

    /** Tells whether the definitions in a database are followed: any table there may be renamed into the filter. */
    public boolean follows(String database) {
        return (!SYSTEM.contains(database) && filter.schemas().keeps(database))
                || (mapping != null && fold(mapping.database()).equals(database));
    }

    public static boolean isSystem(String database) {
        return SYSTEM.contains(database);
    }

    public boolean captures(TableId table) {
        return !SYSTEM.contains(table.database()) && filter.keeps(table) && !holdsRequests(table);
    }

    /** Tells whether a table's rows name requests. They are never delivered. */
    public boolean holdsRequests(TableId table) {
        return isMappingTable(table) || table.equals(id(RequestMarks.MYSQL_DATABASE, RequestMarks.MYSQL_TABLE));
    }

    public boolean isMappingTable(TableId table) {
        return mapping != null && table.equals(id(mapping.database(), mapping.table()));
    }
}
