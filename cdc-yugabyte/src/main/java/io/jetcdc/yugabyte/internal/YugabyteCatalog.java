package io.jetcdc.yugabyte.internal;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.yugabyte.internal.pb.DatabaseType;
import io.jetcdc.yugabyte.internal.pb.GetTableSchemaRequest;
import io.jetcdc.yugabyte.internal.pb.GetTableSchemaResponse;
import io.jetcdc.yugabyte.internal.pb.GetTabletListToPollForCDCRequest;
import io.jetcdc.yugabyte.internal.pb.GetTabletListToPollForCDCResponse;
import io.jetcdc.yugabyte.internal.pb.ListNamespacesRequest;
import io.jetcdc.yugabyte.internal.pb.ListNamespacesResponse;
import io.jetcdc.yugabyte.internal.pb.ListTablesRequest;
import io.jetcdc.yugabyte.internal.pb.ListTablesResponse;
import io.jetcdc.yugabyte.internal.pb.Namespace;
import io.jetcdc.yugabyte.internal.pb.TableIdentifier;
import io.jetcdc.yugabyte.internal.pb.TabletLocations;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asks the cluster about one database's tables and tablets. */
final class YugabyteCatalog {
    private static final int USER_TABLE = 2;
    /** The hidden key of a table that has no primary key. */
    private static final String ROW_ID = "ybrowid";
    /** PostgreSQL's OID for each simple storage type, for old servers, which give no OID. */
    private static final Map<Integer, Integer> OIDS = Map.of(2, 21, 3, 23, 4, 20, 5, 25, 6, 16, 7, 700, 8, 701, 9, 17);

    private final Cluster cluster;
    private final String database;
    private @Nullable String namespaceId;

    YugabyteCatalog(Cluster cluster, String database) {
        this.cluster = cluster;
        this.database = database;
    }

    static boolean hasKey(TableColumns table) {
        return table.columns().stream().noneMatch(column -> column.name().equals(ROW_ID));
    }

    /** Tells whether tablets, in order, fill a key range without gap or overlap. */
    static boolean fill(List<Tablet> tablets, String start, String end) {
        String next = start;
        for (Tablet tablet : tablets) {
            if (!tablet.keyRangeStart().equals(next)) {
                return false;
            }
            next = tablet.keyRangeEnd();
        }
        return !tablets.isEmpty() && next.equals(end);
    }

    String namespaceId() {
        if (namespaceId == null) {
            ListNamespacesRequest request = ListNamespacesRequest.newBuilder()
                    .setDatabaseType(DatabaseType.PGSQL)
                    .build();
            List<Namespace> all =
                    cluster.master(request, ListNamespacesResponse.parser()).getNamespacesList();
            namespaceId = all.stream()
                    .filter(namespace -> namespace.getName().equals(database))
                    .findFirst()
                    .orElseThrow(() -> new CdcException(
                            CdcException.Kind.SET_UP,
                            "There is no YSQL database '" + database + "'.",
                            "use one of "
                                    + all.stream()
                                            .map(Namespace::getName)
                                            .sorted()
                                            .toList() + "."))
                    .getId();
        }
        return namespaceId;
    }

    /** Returns the names of the user's tables, by id. */
    Map<String, TableId> tables() {
        String namespace = namespaceId();
        ListTablesRequest request = ListTablesRequest.newBuilder()
                .setNamespace(Namespace.newBuilder()
                        .setId(namespace)
                        .setName(database)
                        .setDatabaseType(DatabaseType.PGSQL))
                .setExcludeSystemTables(true)
                .build();
        Map<String, TableId> tables = new TreeMap<>();
        for (ListTablesResponse.Entry table :
                cluster.master(request, ListTablesResponse.parser()).getTablesList()) {
            // The tablet of colocated tables belongs to a table with such an id, which has no rows.
            boolean parent = table.getId().endsWith(".parent.uuid");
            if (table.getRelationType() == USER_TABLE
                    && !parent
                    && table.getNamespace().getId().equals(namespace)) {
                String schema = table.getPgschemaName().isEmpty() ? "public" : table.getPgschemaName();
                tables.put(table.getId(), new TableId(database, schema, table.getName()));
            }
        }
        return tables;
    }

    TableColumns definition(String id, TableId name) {
        GetTableSchemaRequest request = GetTableSchemaRequest.newBuilder()
                .setTable(TableIdentifier.newBuilder().setTableId(id))
                .build();
        GetTableSchemaResponse table = cluster.master(request, GetTableSchemaResponse.parser());
        boolean hasOids =
                table.getSchema().getColumnsList().stream().anyMatch(GetTableSchemaResponse.Column::hasPgTypeOid);
        List<TableColumns.Attribute> columns = table.getSchema().getColumnsList().stream()
                .map(column -> new TableColumns.Attribute(
                        column.getName(),
                        hasOids
                                ? column.getPgTypeOid()
                                : OIDS.getOrDefault(column.getType().getMain(), 0),
                        column.getIsKey()))
                .toList();
        return new TableColumns(id, name, table.getVersion(), columns);
    }

    /**
     * Returns, in key order, the tablets that a stream should read or, given a parent, that tablet's children.
     * There are none if the table is not in the stream.
     */
    List<Tablet> tabletsToPoll(String streamId, String tableId, @Nullable String parent) {
        GetTabletListToPollForCDCRequest.Builder request = GetTabletListToPollForCDCRequest.newBuilder()
                .setTableInfo(GetTabletListToPollForCDCRequest.TableInfo.newBuilder()
                        .setStreamId(streamId)
                        .setTableId(tableId));
        if (parent != null) {
            request.setTabletId(parent);
        }
        try {
            return ordered(
                    cluster
                            .tabletServer(request.build(), GetTabletListToPollForCDCResponse.parser())
                            .getTabletsList()
                            .stream()
                            .map(GetTabletListToPollForCDCResponse.Entry::getTabletLocations)
                            .toList());
        } catch (Refusal e) {
            if (e.reason() == Refusal.Reason.MISSING) {
                return List.of();
            }
            throw e;
        }
    }

    /** Returns a table's present tablets, in key order. */
    List<Tablet> tablets(String tableId) {
        return ordered(cluster.locations(tableId, false));
    }

    private static List<Tablet> ordered(List<TabletLocations> tablets) {
        return tablets.stream()
                .map(tablet -> new Tablet(
                        tablet.getTabletId(),
                        hex(tablet.getPartition().getPartitionKeyStart()),
                        hex(tablet.getPartition().getPartitionKeyEnd())))
                .sorted(Comparator.comparing(Tablet::keyRangeStart))
                .toList();
    }

    private static String hex(ByteString key) {
        return HexFormat.of().formatHex(key.toByteArray());
    }
}
