package io.jetcdc.testkit.yugabyte;

/** A simulated cluster's flags, which may be changed at any time. The defaults are a real server's. */
public final class Behaviour {
    /** {@code cdc_snapshot_batch_size}. */
    public volatile int snapshotPageRows = 250;
    /** {@code cdc_max_stream_intent_records}: where a large transaction is cut. */
    public volatile int writesPerAnswer = 1_680;
    /** Stands for the 4 MB at which an answer stops growing. */
    public volatile int recordsPerAnswer = 5_000;
    /** {@code cdc_send_null_before_image_if_not_exists}. */
    public volatile boolean nullBeforeImages;
    /** {@code cdc_enable_intra_transactional_before_image}. */
    public volatile boolean exactBeforeImages;
    /** Stands for the 64 MB of a log segment. The greatest value is {@code cdc_read_wal_segment_by_segment=false}. */
    public volatile int entriesPerSegment = 1_000;

    public volatile String version = "2025.2.2.0";

    /** {@code cdc_enable_savepoint_rollback_filtering}, which releases before 2024.2.8 and 2025.2.2 lack. */
    public volatile boolean filtersRollbacks = true;

    /** Whether this is a server of early 2022, which has only per-table streams. */
    public volatile boolean legacy;

    Behaviour() {}
}
