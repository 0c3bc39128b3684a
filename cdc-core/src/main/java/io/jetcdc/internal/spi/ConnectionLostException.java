package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;
import org.jspecify.annotations.Nullable;

/** A failure that connecting again may cure. It is the only kind that is retried. */
public final class ConnectionLostException extends CdcException {
    private static final long serialVersionUID = 1L;

    public ConnectionLostException(String message, @Nullable Throwable cause) {
        this(message, "", cause);
    }

    /** Takes the remedy for when it is not tried again. */
    public ConnectionLostException(String problem, String remedy, @Nullable Throwable cause) {
        super(Kind.CONNECTION, problem, remedy, cause);
    }
}
