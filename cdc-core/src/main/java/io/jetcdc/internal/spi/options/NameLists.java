package io.jetcdc.internal.spi.options;

import io.jetcdc.internal.spi.NameFilter;
import java.util.List;
import java.util.regex.Pattern;

/** The include list and the exclude list of one kind of name, of which one at most may be set. */
public final class NameLists {
    private final String subject;
    private List<Pattern> included = List.of();
    private List<Pattern> excluded = List.of();

    NameLists(String subject) {
        this.subject = subject;
    }

    public void include(String... patterns) {
        included = NameFilter.compile("The " + subject + " include list", patterns);
    }

    public void exclude(String... patterns) {
        excluded = NameFilter.compile("The " + subject + " exclude list", patterns);
    }

    NameFilter filter() {
        if (!included.isEmpty() && !excluded.isEmpty()) {
            throw new IllegalStateException(
                    "Both a " + subject + " include list and a " + subject + " exclude list are set: keep one");
        }
        return new NameFilter(included, excluded);
    }
}
