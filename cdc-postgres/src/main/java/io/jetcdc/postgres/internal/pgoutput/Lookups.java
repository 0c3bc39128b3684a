package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What decoding the log must ask the server. */
public interface Lookups {
    /**
     * Returns a column's type.
     *
     * @param loggedName the schema and the name that the log gave for the type, if it is not built in
     */
    PgType type(int oid, int modifier, Map.@Nullable Entry<String, String> loggedName);

    /** Returns the numbers of a table's columns, by the names that they have now. */
    Map<String, Integer> columnNumbers(int table);

    /** Returns the formula of some generated columns, or null if the server cannot safely be asked to evaluate it. */
    @Nullable
    Formula formula(int table, List<RowLayout.Field> columns);

    /**
     * Fills the absent values of a row from the table. Those that the table no longer has stay absent.
     *
     * @return false if the table's definition has changed too much for that
     */
    boolean complete(RowReader table, @Nullable Object[] row, int xid, long commitLsn);

    /**
     * Computes generated columns from others.
     *
     * @param values gives null if the server refuses the inputs
     */
    record Formula(List<String> inputs, Function<List<@Nullable String>, @Nullable Object @Nullable []> values) {}
}
