package io.jetcdc.internal.spi;

/** What only some {@link Capture}s are or can do. */
public enum Capability {
    /** It has exactly one processor in the whole cluster. */
    SINGLE_PROCESSOR,
    /** It answers {@link ControlCommand}s, and so can read a table again. */
    COMMANDS,
    /** Its objects on the server have ids that only what its job left behind can tell. */
    UNNAMED_OBJECTS
}
