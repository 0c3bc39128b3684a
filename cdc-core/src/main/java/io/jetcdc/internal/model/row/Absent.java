package io.jetcdc.internal.model.row;

/** Stands in a row for a value that the database did not send, which is not the same as NULL. */
public enum Absent {
    VALUE
}
