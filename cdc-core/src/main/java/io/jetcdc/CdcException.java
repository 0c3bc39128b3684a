package io.jetcdc;

import org.jspecify.annotations.Nullable;

/** Capture cannot go on without losing or falsifying a row. The message gives the problem and the remedy. */
public class CdcException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Kind kind;
    private final String problem;
    private final String remedy;

    /** Where a problem lies. Later releases may add constants. */
    public enum Kind {
        /** In the settings, rights or jars of the source, the job or the server. */
        SET_UP,
        /** On the way to a server. */
        CONNECTION,
        /** The log after the source's position is gone. */
        POSITION,
        /** A table or a value cannot be delivered as it is. */
        DATA,
        /** In the map or the topic that the job writes. */
        DESTINATION,
        /** The job's saved state cannot be read. */
        SAVED_STATE,
        /** Anywhere else. */
        OTHER
    }

    /** Creates an exception with a message. */
    public CdcException(String message) {
        this(message, null);
    }

    /** Creates an exception with a message and a cause. */
    public CdcException(String message, @Nullable Throwable cause) {
        this(Kind.OTHER, message, "", cause);
    }

    /** Creates an exception with a problem and its remedy. */
    public CdcException(Kind kind, String problem, String remedy) {
        this(kind, problem, remedy, null);
    }

    /** Creates an exception with a problem, its remedy and a cause. */
    public CdcException(Kind kind, String problem, String remedy, @Nullable Throwable cause) {
        super(remedy.isEmpty() ? problem : problem + " Remedy: " + remedy, cause);
        this.kind = kind;
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Returns where the problem lies. */
    public Kind kind() {
        return kind;
    }

    /** Returns the message without the remedy. */
    public String problem() {
        return problem;
    }

    /** Returns what puts it right; empty if that is not known, or if the problem lists several things with theirs. */
    public String remedy() {
        return remedy;
    }
}
