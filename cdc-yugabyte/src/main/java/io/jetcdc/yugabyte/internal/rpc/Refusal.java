package io.jetcdc.yugabyte.internal.rpc;

import io.jetcdc.CdcException;
import io.jetcdc.yugabyte.internal.pb.ServiceError;
import java.util.Set;

/** An error in a service's answer, sorted by what can be done about it. */
public final class Refusal extends CdcException {
    /** What is left to do once a stream cannot go on. */
    public static final String START_ANEW = "start a new job, without saved state, on a new stream, and empty what the"
            + " old job filled; then drop the old stream.";

    private static final long serialVersionUID = 1L;

    // Codes of the CDC service.
    private static final int TABLE_NOT_FOUND = 3;
    private static final int CHECKPOINT_TOO_OLD = 5;
    private static final int INVALID_REQUEST = 10;
    private static final int TABLET_SPLIT = 12;
    // TABLET_NOT_FOUND, TABLET_NOT_RUNNING, NOT_LEADER, NOT_RUNNING, LEADER_NOT_READY.
    private static final Set<Integer> TABLET_MOVED = Set.of(2, 6, 7, 8, 11);
    // Codes of the master: CATALOG_MANAGER_NOT_INITIALIZED, NOT_THE_LEADER, IN_TRANSITION_CAN_RETRY.
    private static final Set<Integer> MASTER_MOVED = Set.of(6, 7, 10);
    // Statuses, which both share.
    private static final int NOT_FOUND = 1;
    private static final int SNAPSHOT_TOO_OLD = 30;
    // SERVICE_UNAVAILABLE, TIMED_OUT, LEADER_NOT_READY_TO_SERVE, LEADER_HAS_NO_LEASE, TRY_AGAIN, SHUTDOWN_IN_PROGRESS.
    private static final Set<Integer> BUSY = Set.of(13, 14, 23, 24, 25, 27);
    // NOT_FOUND, IO_ERROR, NETWORK_ERROR, ILLEGAL_STATE, ABORTED.
    private static final Set<Integer> UNCLEAR = Set.of(NOT_FOUND, 5, 8, 9, 11);

    /** The kinds of error. */
    public enum Reason {
        /** Passes once the leader is found again. */
        PASSING,
        /** May pass, or may mean that the stream or the log is gone. */
        DOUBTFUL,
        /** The tablet has been split. */
        SPLIT,
        /** Also how a tablet that was split long ago is reported. */
        INVALID,
        /** The stream or the table does not exist, or the table is not in the stream. */
        MISSING,
        FATAL
    }

    private final Reason reason;

    private Refusal(Reason reason, String message) {
        this(reason, message, "");
    }

    private Refusal(Reason reason, String problem, String remedy) {
        super(remedy.isEmpty() ? Kind.OTHER : Kind.POSITION, problem, remedy);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    static Refusal ofMaster(String call, ServiceError error) {
        int status = error.getStatus().getCode();
        boolean passing = MASTER_MOVED.contains(error.getCode()) || BUSY.contains(status);
        return new Refusal(
                passing ? Reason.PASSING : status == NOT_FOUND ? Reason.MISSING : Reason.FATAL, text(call, error));
    }

    static Refusal ofTabletServer(String call, ServiceError error) {
        String text = text(call, error);
        int code = error.getCode();
        int status = error.getStatus().getCode();
        // The server gives these failures no code of their own.
        if (text.contains("is expired for Tablet") || text.contains("unpolled for too long")) {
            return fatal(
                    "The stream has expired, because it was not read for longer than the server keeps changes. " + text,
                    START_ANEW
                            + " To allow longer pauses, raise cdc_intent_retention_ms and cdc_wal_retention_time_secs.");
        }
        if (code == CHECKPOINT_TOO_OLD
                || status == SNAPSHOT_TOO_OLD
                || text.contains("already GCed intents")
                || text.contains("due to compaction")) {
            return fatal(
                    "The source's position is no longer retained: the saved state is old, or another reader shares the"
                            + " stream. " + text,
                    START_ANEW);
        }
        if (text.contains("Failed to get the beforeimage")) {
            return fatal(
                    "A transaction changed a row that it had inserted itself, and the server cannot send that. " + text,
                    "set cdc_enable_intra_transactional_before_image=true on every tablet server or, where that flag is unknown, cdc_send_null_before_image_if_not_exists=true; then resume the job.");
        }
        if (code == TABLET_SPLIT || code == TABLE_NOT_FOUND) {
            return new Refusal(code == TABLET_SPLIT ? Reason.SPLIT : Reason.MISSING, text);
        }
        if (TABLET_MOVED.contains(code) || BUSY.contains(status)) {
            return new Refusal(Reason.PASSING, text);
        }
        if (UNCLEAR.contains(status)) {
            return new Refusal(Reason.DOUBTFUL, text);
        }
        return new Refusal(code == INVALID_REQUEST ? Reason.INVALID : Reason.FATAL, text);
    }

    private static Refusal fatal(String problem, String remedy) {
        return new Refusal(Reason.FATAL, problem, remedy);
    }

    private static String text(String call, ServiceError error) {
        return "YugabyteDB answered " + call + " with: " + error.getStatus().getMessage() + " (code " + error.getCode()
                + ", status " + error.getStatus().getCode() + ").";
    }
}
