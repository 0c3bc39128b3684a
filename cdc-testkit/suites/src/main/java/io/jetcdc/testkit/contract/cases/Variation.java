package io.jetcdc.testkit.contract.cases;

/** A way to run a case. */
public enum Variation {
    /** The changes run while the source streams. */
    PLAIN,
    /** The source is stopped before the changes and started after them. */
    STOPPED_DURING_CHANGES,
    /** The source is restarted after every record of the changes. */
    RESTART_AFTER_EACH_RECORD,
    /** The source is restarted after about every 7,000 records, so several times inside each large transaction. */
    RESTART_INSIDE_TRANSACTIONS,
    /** The changes run after three snapshot rows, and the rest is read through a later view. */
    CHANGES_EARLY_IN_SNAPSHOT,
    /** The same after seven rows. */
    CHANGES_LATE_IN_SNAPSHOT,
    /** The JVM is in Berlin and the server three and a half hours west of Greenwich. */
    OTHER_TIME_ZONES
}
