package io.jetcdc.changelog.internal;

import io.jetcdc.CdcException;
import java.util.Collection;

/** The cluster has no change log of the name that was given. */
public final class UnknownChangeLogException extends CdcException {
    private static final long serialVersionUID = 1L;

    UnknownChangeLogException(String name, Collection<String> known) {
        super("There is no change log '" + name + "'. This cluster has "
                + (known.isEmpty() ? "none" : String.join(", ", known)));
    }
}
