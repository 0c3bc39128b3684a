package io.jetcdc.benchmarks.workload;

/** What a trial can report, each as a line of the contender's standard output. */
public enum Figure {
    /** From starting the source to the first row. */
    STARTUP_SECONDS,
    ROWS_PER_SECOND,
    CPU_SECONDS_PER_MILLION,
    /** The time for which the JIT compilers were at work while the clock ran. */
    COMPILER_SECONDS,
    FIRST_CHANGE_SECONDS,
    /** The share of a core that a member takes without a job, with a job whose source does nothing, and with ours. */
    MEMBER_CPU_PERCENT,
    IDLE_JOB_CPU_PERCENT,
    IDLE_SOURCE_CPU_PERCENT,
    /** The greatest share of the rows that one member has read, and has written. */
    MOST_READ_PERCENT,
    MOST_WRITTEN_PERCENT,
    BYTES_BETWEEN_MEMBERS,
    /** The high bits of the sum, which a double holds exactly. */
    CHECKSUM,
    /** Sent when the warm-up of {@link Task#FOLLOW} is over. */
    WARM,
    P50_MILLIS,
    P99_MILLIS,
    MAX_MILLIS,
    FIRST_THIRD_P50_MILLIS,
    LAST_THIRD_P50_MILLIS,
    BYTES_PER_MESSAGE,
    CONSUMED_PER_SECOND,
    RESTART_SECONDS,
    SNAPSHOT_SECONDS,
    VERIFY_SECONDS,
    REFRESH_SECONDS,
    LONGEST_PAUSE_MILLIS,
    /** Without the time of garbage collections. */
    LONGEST_OWN_PAUSE_MILLIS,
    REFRESHES,
    /** What is in use after a collection, beyond that before the job. */
    HEAP_MEGABYTES,
    CHECKPOINT_MILLIS,
    LONGEST_CHECKPOINT_MILLIS,
    PLAIN_SECONDS,
    LARGE_VALUES_SECONDS,
    GENERATED_SECONDS;

    public static final String PREFIX = "figure ";

    public static double checksum(long sum) {
        return (double) (sum >> 12);
    }

    public void report(double value) {
        System.out.println(PREFIX + name() + " " + value);
    }
}
