package io.jetcdc.internal.spi;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of a start check.
 *
 * @param remedy the SQL or setting that puts it right
 * @param unready the table that this keeps from being captured for now, if it concerns no other
 */
public record Finding(
        boolean fatal,
        String problem,
        String remedy,
        @Nullable TableId unready) {
    public Finding(boolean fatal, String problem, String remedy) {
        this(fatal, problem, remedy, null);
    }

    public static Finding error(String problem, String remedy) {
        return new Finding(true, problem, remedy);
    }

    /** Returns a failure as a finding, with a remedy for one that has none. */
    public static Finding of(CdcException failure, String otherwise) {
        return error(failure.problem(), failure.remedy().isEmpty() ? otherwise : failure.remedy());
    }

    public static Finding warning(String problem, String remedy) {
        return new Finding(false, problem, remedy);
    }

    /** Returns this as the reason why a table is not ready, which is only a warning if such tables are skipped. */
    public Finding ofUnready(TableId table, boolean skipped) {
        return new Finding(fatal && !skipped, problem, remedy, table);
    }

    /** Logs the warnings and throws one exception that lists every error. */
    public static void enforce(String sourceName, List<Finding> findings, ILogger logger) {
        findings.stream().filter(finding -> !finding.fatal).forEach(finding -> logger.warning(finding.toString()));
        String errors = findings.stream()
                .filter(Finding::fatal)
                .map(finding -> "\n - " + finding)
                .collect(Collectors.joining());
        if (!errors.isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Source '" + sourceName + "' cannot start:" + errors
                            + wayAround(findings).map(text -> "\n" + text).orElse(""),
                    "");
        }
    }

    /** Says how to start without the tables that are not ready, if any were refused. */
    public static Optional<String> wayAround(List<Finding> findings) {
        String patterns = findings.stream()
                .filter(finding -> finding.fatal && finding.unready != null)
                .map(finding -> NameFilter.javaLiteral(String.valueOf(finding.unready)))
                .distinct()
                .collect(Collectors.joining(", "));
        return patterns.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "To start without these tables, call setTableExcludeList(" + patterns + "), or take them"
                                + " out of the include list. With setSkipUnreadyTables(true) they are read once they are ready.");
    }

    @Override
    public String toString() {
        return problem + " Remedy: " + remedy;
    }

    public CdcException toException(CdcException.Kind kind) {
        return new CdcException(kind, problem, remedy);
    }
}
