package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which tables and columns are captured. Matching is slow: readers keep its result for each table.
 *
 * @param schemas matches a schema's name, or a database's where there are no schemas
 * @param tables matches {@code schema.table}
 * @param columns matches {@code schema.table.column}
 */
public record TableFilter(NameFilter schemas, NameFilter tables, NameFilter columns) implements Serializable {

    public boolean keeps(TableId table) {
        return schemas.keeps(table.schema()) && tables.keeps(table.toString());
    }

    /** Tells whether a column is captured. Key columns always are. */
    public boolean keeps(TableId table, String column, boolean inKey) {
        return inKey || columns.keeps(table + "." + column);
    }

    /**
     * Tells whether a column is captured that may have been renamed.
     *
     * @param excludedAs the whole name under which the exclude list once matched it, or empty
     */
    public boolean keeps(TableId table, String column, String excludedAs, boolean inKey) {
        return inKey
                || (keeps(table, column, false)
                        && exclusion(table, column, excludedAs).isEmpty());
    }

    /** Returns the whole name, former or present, under which the exclude list matches a column; else nothing. */
    public String exclusion(TableId table, String column, String excludedAs) {
        String name = table + "." + column;
        return !excludedAs.isEmpty() && columns.excludes(excludedAs) ? excludedAs : columns.excludes(name) ? name : "";
    }

    /**
     * Stops the job if a table has taken another's place without a column that was excluded, and may have it under a
     * new name.
     *
     * @param lost the excluded columns of the earlier table that this one lacks
     * @param names this table's columns, with the whole names under which any were excluded
     * @param suspects its captured columns that the earlier table did not have
     */
    public void requireExclusions(
            TableId table, Collection<String> lost, Map<String, String> names, Collection<String> suspects) {
        Set<String> missing = new TreeSet<>(lost);
        for (Pattern pattern : columns.exclude()) {
            // A pattern that names this table and one column also tells of a table that is long gone.
            String column = pattern.pattern().replaceFirst("(?sU).*?(\\w*)(?:\\\\E)?$", "$1");
            Predicate<String> matches = NameFilter.matching(pattern);
            if (matches.test(table + "." + column)
                    && !matches.test(table.schema() + ".\0." + column)
                    && names.entrySet().stream()
                            .noneMatch(name ->
                                    matches.test(table + "." + name.getKey()) || matches.test(name.getValue()))) {
                missing.add(column);
            }
        }
        if (!missing.isEmpty() && !suspects.isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The excluded columns " + missing + " are gone from " + table + ", and it cannot be known"
                            + " whether one of " + suspects
                            + " holds their values.",
                    "correct the column exclude list to the" + " table as it is now, and start the job again.");
        }
    }

    /** Returns an error for each column pattern that matches none of the captured tables' {@code schema.table.column}s. */
    public List<Finding> checkColumns(Collection<String> names) {
        return Stream.concat(columns.include().stream(), columns.exclude().stream())
                .filter(pattern -> names.stream().noneMatch(NameFilter.matching(pattern)))
                .map(pattern -> Finding.error(
                        "The column pattern '" + pattern + "' matches no column of a captured table.",
                        "correct it (a regular expression for the whole of schema.table.column, or"
                                + " database.table.column on MySQL), or remove it."))
                .toList();
    }

    /** Returns an error for each include pattern that matches none of the tables that this filter kept. */
    public List<Finding> check(Collection<TableId> captured) {
        String remedy = "correct it (a regular expression for the whole of schema.table, or database.table on MySQL),"
                + " create the table, or give the user the right to read it.";
        List<Finding> findings = new ArrayList<>();
        for (String pattern :
                tables.unmatched(captured.stream().map(TableId::toString).toList())) {
            findings.add(Finding.error("The table pattern '" + pattern + "' matches no table.", remedy));
        }
        if (captured.isEmpty() && findings.isEmpty()) {
            findings.add(Finding.error("The include and exclude lists leave no table to capture.", remedy));
        }
        return findings;
    }
}
