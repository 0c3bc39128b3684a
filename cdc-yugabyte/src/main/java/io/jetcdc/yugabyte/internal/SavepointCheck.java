package io.jetcdc.yugabyte.internal;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.yugabyte.internal.pb.GetFlagRequest;
import io.jetcdc.yugabyte.internal.pb.GetFlagResponse;
import io.jetcdc.yugabyte.internal.pb.GetStatusRequest;
import io.jetcdc.yugabyte.internal.pb.GetStatusResponse;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Endpoint;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds tablet servers that stream the writes which a transaction rolled back to a savepoint as if they were committed. */
final class SavepointCheck {

    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,2})\\.(\\d{1,3})\\b.*");
    private static final String FLAG = "cdc_enable_savepoint_rollback_filtering";
    private static final String STATE = "If the application uses no savepoints, also none through nested transactions"
            + " or EXCEPTION blocks, say so with setNoSavepoints(true).";

    private SavepointCheck() {}

    /** Asks every server that can be reached, since they differ during an upgrade. */
    static Optional<Finding> run(Cluster cluster) {
        ConnectionLostException lost = null;
        boolean answered = false;
        for (Endpoint server : cluster.tabletServers()) {
            try {
                Optional<Finding> finding = check(cluster, server);
                if (finding.isPresent()) {
                    return finding;
                }
                answered = true;
            } catch (ConnectionLostException e) {
                lost = e;
            }
        }
        if (!answered && lost != null) {
            throw lost;
        }
        return Optional.empty();
    }

    /** The preview releases, numbered 2.x, count as old. */
    static boolean filtersRollbacks(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) {
            return false;
        }
        int series = Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2));
        int patch = Integer.parseInt(parts.group(3));
        return series > 2025_02 || (series == 2025_02 && patch >= 2) || (series == 2024_02 && patch >= 8);
    }

    private static Optional<Finding> check(Cluster cluster, Endpoint server) {
        String version = cluster.generic(server, GetStatusRequest.getDefaultInstance(), GetStatusResponse.parser())
                .getStatus()
                .getVersionInfo()
                .getVersionNumber();
        String harm = "streams writes that were rolled back to a savepoint as if they were committed.";
        if (!filtersRollbacks(version)) {
            return Optional.of(Finding.error(
                    "The tablet server " + server + " has version " + version + ", which " + harm,
                    "upgrade to 2024.2.8, or to 2025.2.2 or later. " + STATE));
        }
        GetFlagResponse flag = cluster.generic(
                server, GetFlagRequest.newBuilder().setFlag(FLAG).build(), GetFlagResponse.parser());
        return flag.getValid() && flag.getValue().equals("false")
                ? Optional.of(Finding.error(
                        "The tablet server " + server + " has " + FLAG + " off, so it " + harm,
                        "switch it on. " + STATE))
                : Optional.empty();
    }
}
