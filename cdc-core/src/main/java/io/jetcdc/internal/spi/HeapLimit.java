package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;

/** Refuses a row before it exhausts the heap, which would take the whole member with it. */
public final class HeapLimit {
    /** A row is held several times over while it is decoded, and its predecessor may still be on its way. */
    private static final long MAX_ROW_BYTES = Runtime.getRuntime().maxMemory() / 6;

    private HeapLimit() {}

    /** Takes the size of a row as the server sends it. */
    public static void require(long bytes) {
        if (bytes > MAX_ROW_BYTES) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The server is sending a row of at least " + (bytes >> 20)
                            + " MB, and the limit is a sixth of the heap, " + (MAX_ROW_BYTES >> 20)
                            + " MB.",
                    "give the members more heap, or leave the table out.");
        }
    }
}
