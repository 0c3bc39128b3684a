package io.jetcdc.cli.internal.report;

import io.jetcdc.CdcControl;
import io.jetcdc.internal.spi.url.TypedNames;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Refreshes tables by the names that someone typed, and answers in those. */
public final class TableRefresh {
    private TableRefresh() {}

    public static void run(CdcControl control, List<String> names, Duration timeout)
            throws InterruptedException, TimeoutException {
        String patterns = String.join(",", TypedNames.TABLES.patterns(names, null));
        try {
            control.refresh(patterns, timeout);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + String.join(",", names) + "' matches no table that is captured. Give a table's name, or a"
                            + " regular expression for the whole of schema.table",
                    e);
        }
    }
}
