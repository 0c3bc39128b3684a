package io.jetcdc.yugabyte.internal.rpc;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.yugabyte.internal.pb.GetMasterRegistrationRequest;
import io.jetcdc.yugabyte.internal.pb.GetMasterRegistrationResponse;
import io.jetcdc.yugabyte.internal.pb.GetTableLocationsRequest;
import io.jetcdc.yugabyte.internal.pb.GetTableLocationsResponse;
import io.jetcdc.yugabyte.internal.pb.HostPort;
import io.jetcdc.yugabyte.internal.pb.ListTabletServersRequest;
import io.jetcdc.yugabyte.internal.pb.ListTabletServersResponse;
import io.jetcdc.yugabyte.internal.pb.ServiceError;
import io.jetcdc.yugabyte.internal.pb.TableIdentifier;
import io.jetcdc.yugabyte.internal.pb.TabletLocations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each call to the right server. Nothing is repeated here: a failure that may pass forgets where the leader was
 * and is thrown as {@link ConnectionLostException}. For one thread, except {@link #close}.
 */
public final class Cluster implements AutoCloseable {
    private static final String MASTER_SERVICE = "yb.master.MasterService";
    private static final String CDC_SERVICE = "yb.cdc.CDCService";
    private static final String GENERIC_SERVICE = "yb.server.GenericService";
    private static final int LEADER = 1;
    private static final int MAX_DOUBTS = 10;
    // A former leader forwards calls without saying so.
    private static final long LEADERS_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Network network;
    private final List<Endpoint> masters;
    private final Connections connections;
    private final Map<String, List<Endpoint>> leaders = new HashMap<>();
    private final Map<String, Integer> doubts = new HashMap<>();
    private final Map<String, Integer> failures = new HashMap<>();
    private final List<Endpoint> tabletServers = new ArrayList<>();
    private @Nullable Endpoint master;
    private long leadersAt = System.nanoTime();

    public Cluster(Network network) {
        this.network = network;
        this.connections = new Connections(network);
        this.masters = new ArrayList<>(network.masters());
    }

    /** Calls the leading master. */
    public <R extends Message> R master(Message request, Parser<R> parser) {
        Endpoint leader = master == null ? findMaster() : master;
        master = null;
        R response = connections.call(leader, MASTER_SERVICE, request, parser);
        ServiceError error = errorOf(response);
        Refusal refusal = error == null ? null : Refusal.ofMaster(Frames.methodOf(request), error);
        if (refusal != null && refusal.reason() == Refusal.Reason.PASSING) {
            throw lost(refusal);
        }
        master = leader;
        if (refusal != null) {
            throw refusal;
        }
        return response;
    }

    /** Returns the addresses of the live tablet servers, or those that the user gave. */
    public List<Endpoint> tabletServers() {
        return network.tabletServers().isEmpty() ? listTabletServers() : network.tabletServers();
    }

    /** Asks one server about itself. */
    public <R extends Message> R generic(Endpoint server, Message request, Parser<R> parser) {
        return connections.call(server, GENERIC_SERVICE, request, parser);
    }

    /** Returns a tablet server to which there is a connection. */
    public Endpoint anyTabletServer() {
        if (tabletServers.isEmpty()) {
            tabletServers.addAll(tabletServers());
            Collections.shuffle(tabletServers);
        }
        try {
            return connections.firstReachable(tabletServers);
        } catch (ConnectionLostException e) {
            tabletServers.clear();
            throw e;
        }
    }

    /** Calls any tablet server. */
    public <R extends Message> R tabletServer(Message request, Parser<R> parser) {
        return cdc(anyTabletServer(), "", request, parser);
    }

    /** Calls a tablet's leader or, if that cannot be reached, a server that forwards the call. */
    public <R extends Message> R leader(String tableId, String tabletId, Message request, Parser<R> parser) {
        return cdc(leaderOf(tableId, tabletId), tabletId, request, parser);
    }

    /** Returns a table's tablets; the inactive ones are those that have been split. */
    public List<TabletLocations> locations(String tableId, boolean includeInactive) {
        GetTableLocationsRequest request = GetTableLocationsRequest.newBuilder()
                .setTable(TableIdentifier.newBuilder().setTableId(tableId))
                .setMaxReturnedLocations(Integer.MAX_VALUE)
                .setIncludeInactive(includeInactive)
                .build();
        return master(request, GetTableLocationsResponse.parser()).getTabletLocationsList();
    }

    @Override
    public void close() {
        connections.close();
    }

    private <R extends Message> R cdc(Endpoint server, String tabletId, Message request, Parser<R> parser) {
        try {
            R response = connections.call(server, CDC_SERVICE, request, parser);
            ServiceError error = errorOf(response);
            if (error != null) {
                String call = Frames.methodOf(request) + (tabletId.isEmpty() ? "" : " for tablet " + tabletId);
                throw sorted(Refusal.ofTabletServer(call, error), tabletId);
            }
            doubts.remove(tabletId);
            failures.remove(tabletId);
            return response;
        } catch (ConnectionLostException e) {
            leaders.remove(tabletId);
            failures.merge(tabletId, 1, Integer::sum);
            tabletServers.clear();
            throw e;
        }
    }

    private CdcException sorted(Refusal refusal, String tabletId) {
        if (refusal.reason() == Refusal.Reason.DOUBTFUL && doubts.merge(tabletId, 1, Integer::sum) > MAX_DOUBTS) {
            return new CdcException(
                    CdcException.Kind.POSITION,
                    refusal.getMessage() + " It did so " + MAX_DOUBTS + " times running, so the stream or its log is"
                            + " probably no longer retained.",
                    "if the cluster is healthy, " + Refusal.START_ANEW,
                    refusal);
        }
        boolean retry = refusal.reason() == Refusal.Reason.DOUBTFUL || refusal.reason() == Refusal.Reason.PASSING;
        return retry ? lost(refusal) : refusal;
    }

    private Endpoint findMaster() {
        List<String> reasons = new ArrayList<>();
        for (Endpoint candidate : masters) {
            try {
                GetMasterRegistrationResponse registration = connections.call(
                        candidate,
                        MASTER_SERVICE,
                        GetMasterRegistrationRequest.getDefaultInstance(),
                        GetMasterRegistrationResponse.parser());
                if (!registration.hasError() && registration.getRole() == LEADER) {
                    // So that the next search does not first wait for a dead master again.
                    Collections.rotate(masters, -masters.indexOf(candidate));
                    return candidate;
                }
                reasons.add(candidate + " is not the leader.");
            } catch (ConnectionLostException e) {
                reasons.add(String.valueOf(e.getMessage()));
            }
        }
        throw new ConnectionLostException(
                "No YugabyteDB master answers as the leader; all masters must be listed, and TLS set as they expect. "
                        + String.join(" ", reasons),
                null);
    }

    private Endpoint leaderOf(String tableId, String tabletId) {
        if (!network.tabletServers().isEmpty()) {
            return anyTabletServer();
        }
        if (System.nanoTime() - leadersAt > LEADERS_NANOS) {
            leaders.clear();
            leadersAt = System.nanoTime();
        }
        int failed = failures.getOrDefault(tabletId, 0);
        if (failed > 0 && failed % 2 == 0) {
            // An address can take connections and still lead nowhere, as behind a load balancer.
            leaders.put(tabletId, List.of());
        } else if (!leaders.containsKey(tabletId)) {
            for (TabletLocations tablet : locations(tableId, true)) {
                leaders.put(tablet.getTabletId(), leaderAddresses(tablet));
            }
        }
        Endpoint server;
        try {
            server = connections.firstReachable(leaders.getOrDefault(tabletId, List.of()));
        } catch (ConnectionLostException unreachable) {
            server = anyTabletServer();
        }
        leaders.put(tabletId, List.of(server));
        return server;
    }

    private List<Endpoint> listTabletServers() {
        return master(ListTabletServersRequest.getDefaultInstance(), ListTabletServersResponse.parser())
                .getServersList()
                .stream()
                .filter(ListTabletServersResponse.Entry::getAlive)
                .map(server -> server.getRegistration().getCommon())
                .flatMap(server -> endpoints(server.getBroadcastAddressesList(), server.getPrivateRpcAddressesList()))
                .toList();
    }

    private static List<Endpoint> leaderAddresses(TabletLocations tablet) {
        return tablet.getReplicasList().stream()
                .filter(replica -> replica.getRole() == LEADER)
                .map(TabletLocations.Replica::getTsInfo)
                .flatMap(server -> endpoints(server.getBroadcastAddressesList(), server.getPrivateRpcAddressesList()))
                .toList();
    }

    private static Stream<Endpoint> endpoints(List<HostPort> broadcast, List<HostPort> internal) {
        return Stream.concat(broadcast.stream(), internal.stream())
                .map(address -> new Endpoint(address.getHost(), address.getPort()))
                .distinct();
    }

    private static @Nullable ServiceError errorOf(Message response) {
        FieldDescriptor error = response.getDescriptorForType().findFieldByName("error");
        return response.hasField(error) ? (ServiceError) response.getField(error) : null;
    }

    private static ConnectionLostException lost(Refusal refusal) {
        return new ConnectionLostException(String.valueOf(refusal.getMessage()), refusal);
    }
}
