package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.List;
import java.util.Set;

/**
 * The types whose values the server can send. For a type with OID 0, such as an extension's, it sends what looks like
 * NULL, and for any other that is not listed here an empty string.
 */
public final class StreamedTypes {

    private static final Set<Integer> SCALARS = Set.of(
            16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 114, 142, 600, 601, 602, 603, 604, 628, 650,
            700, 701, 718, 774, 790, 829, 869, 1033, 1042, 1043, 1082, 1083, 1114, 1184, 1186, 1266, 1560, 1562, 1700,
            2202, 2203, 2204, 2205, 2206, 2249, 2950, 2970, 3220, 3500, 3614, 3615, 3642, 3734, 3769, 3802, 3904, 3906,
            3908, 3910, 3912, 3926, 4089, 4096);

    private static final Set<Integer> ARRAYS = Set.of(
            143, 199, 629, 651, 719, 775, 791, 1000, 1001, 1002, 1003, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012,
            1013, 1014, 1015, 1016, 1017, 1018, 1019, 1020, 1021, 1022, 1027, 1028, 1034, 1040, 1041, 1115, 1182, 1183,
            1185, 1187, 1231, 1270, 1561, 1563, 2207, 2208, 2209, 2210, 2211, 2949, 2951, 3221, 3643, 3644, 3645, 3735,
            3770, 3807, 3905, 3907, 3909, 3911, 3913, 3927, 4090, 4097);

    private StreamedTypes() {}

    /** Returns an error for each captured column whose values would not arrive. */
    public static List<Finding> check(TableColumns table, TableFilter filter) {
        return table.columns().stream()
                .filter(column -> !SCALARS.contains(column.oid()) && !ARRAYS.contains(column.oid()))
                .filter(column -> filter.keeps(table.name(), column.name(), column.key()))
                .map(column -> Finding.error(
                        "YugabyteDB does not stream the values of " + table.name() + "." + column.name()
                                + ": its type (OID " + column.oid() + ") would arrive as "
                                + (column.oid() == 0 ? "NULL." : "an empty string."),
                        column.key()
                                ? "it is in the key, so leave the table out with setTableExcludeList("
                                        + NameFilter.javaLiteral(table.name().toString()) + ")."
                                : "leave it out with setColumnExcludeList("
                                        + NameFilter.javaLiteral(table.name() + "." + column.name()) + ")."))
                .toList();
    }
}
