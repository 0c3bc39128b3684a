package io.jetcdc.testkit.contract.fault;

/** Where a job stands when a fault strikes, in the order that a job passes them. */
public enum Phase {
    /** No checkpoint has completed, and none can. */
    BEFORE_FIRST_CHECKPOINT,
    /** Some snapshot rows are in a checkpoint, some are delivered but in none, and the rest are unread. */
    MID_SNAPSHOT,
    /** The snapshot is over, and the log is about to start or still holds changes that the snapshot saw. */
    HAND_OVER,
    /** Like {@link #MID_SNAPSHOT}, for the rows of one transaction. */
    LARGE_TRANSACTION,
    /** Nothing is being written, and a checkpoint holds all that was. */
    IDLE
}
