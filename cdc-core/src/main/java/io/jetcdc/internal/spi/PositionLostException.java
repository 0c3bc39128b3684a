package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;
import org.jspecify.annotations.Nullable;

/** The server can no longer give the changes after our position. */
public final class PositionLostException extends CdcException {
    private static final long serialVersionUID = 1L;

    /** Takes the cause alone: the capture adds the remedy, which is the same on every database with one log. */
    public PositionLostException(String message, @Nullable Throwable cause) {
        super(Kind.POSITION, message, "", cause);
    }
}
