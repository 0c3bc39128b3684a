package io.jetcdc.testkit.yugabyte;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code yb.master.MasterService} on one master. */
final class MasterService implements RpcServer.Service {
    private static final int CQL = 2;
    private static final int PGSQL = 3;

    private final Store store;
    private final int number;

    MasterService(Store store, int number) {
        this.store = store;
        this.number = number;
    }

    static Message locations(Store store, SimulatedTablet tablet) {
        Message partition = new Message().bytes(2, bound(tablet.start)).bytes(3, bound(tablet.end));
        Message locations = new Message().text(1, tablet.id);
        for (int server = 0; server < Store.SERVERS; server++) {
            Message info = new Message().text(1, "tserver" + server).message(2, address(store, server));
            locations.message(4, new Message().message(1, info).number(2, server == tablet.leader ? 1 : 0));
        }
        locations.flag(5, false).message(6, partition);
        return tablet.parent == null ? locations : locations.text(12, tablet.parent.id);
    }

    @Override
    public @Nullable Message call(String method, Message request) {
        synchronized (store) {
            boolean leads = store.leadingMaster == number;
            if (method.equals("GetMasterRegistration")) {
                return new Message().message(1, instance("master" + number)).number(3, leads ? 1 : 0);
            }
            if (!leads) {
                throw new Refused(7, Refused.ILLEGAL_STATE, "Not the leader");
            }
            return switch (method) {
                case "ListNamespaces" -> namespaces(request.numberOr(1, CQL));
                case "ListTabletServers" -> tabletServers();
                case "ListTables" -> tables(request.message(2));
                case "GetTableSchema" -> schema(table(request));
                case "GetTableLocations" -> locations(table(request), request);
                case "GetCDCStream" -> new Message().message(2, describe(stream(request.text(1))));
                case "GetCDCDBStreamInfo" -> tablesOf(stream(request.text(1)));
                case "ListCDCStreams" -> streams(request);
                default -> null;
            };
        }
    }

    private Message namespaces(long type) {
        Message answer = new Message().message(2, namespace("1".repeat(32), "other", type));
        return type == PGSQL ? answer.message(2, namespace(Store.NAMESPACE_ID, Store.DATABASE, PGSQL)) : answer;
    }

    private Message tabletServers() {
        Message answer = new Message();
        for (int server = 0; server < Store.SERVERS; server++) {
            Message registration = new Message().message(1, new Message().message(1, address(store, server)));
            answer.message(
                    2,
                    new Message()
                            .message(1, instance("tserver" + server))
                            .message(2, registration)
                            .flag(4, true));
        }
        return answer;
    }

    private Message tables(Message namespace) {
        Message answer = new Message();
        boolean named = namespace.text(1).equals(Store.NAMESPACE_ID)
                || (namespace.text(2).equals(Store.DATABASE) && namespace.numberOr(3, CQL) == PGSQL);
        if (!named && (namespace.has(1) || namespace.has(2))) {
            return answer;
        }
        answer.message(2, tableEntry("2".repeat(32), "pg_class", 1));
        answer.message(2, tableEntry("3".repeat(32), "some_index", 3));
        answer.message(2, tableEntry(Store.NAMESPACE_ID + ".colocation.parent.uuid", "colocation.parent.tablename", 2));
        store.tables.values().forEach(table -> answer.message(2, tableEntry(table.id, table.name, 2)));
        return answer;
    }

    private Message tableEntry(String id, String name, int relationType) {
        Message entry = new Message()
                .text(1, id)
                .text(2, name)
                .number(3, 4)
                .message(4, namespace(Store.NAMESPACE_ID, Store.DATABASE, PGSQL))
                .number(5, relationType);
        return store.behaviour.legacy ? entry : entry.text(7, "public");
    }

    private Message schema(SimulatedTable table) {
        Message schema = new Message();
        if (!table.hasKey()) {
            schema.message(1, column(Attribute.key("ybrowid", 17), 0));
        }
        // A column keeps its id for life, and no id is given twice.
        List<Attribute> ever =
                table.versions.stream().flatMap(List::stream).distinct().toList();
        table.columns()
                .forEach(column -> schema.message(1, column(column, ever.indexOf(column) + (table.hasKey() ? 0 : 1))));
        return new Message()
                .message(2, schema)
                .flag(6, true)
                .number(9, table.version())
                .flag(13, table.colocated);
    }

    private Message column(Attribute attribute, int id) {
        Message column = new Message()
                .number(1, id)
                .text(2, attribute.name())
                .message(3, Records.storageType(attribute))
                .flag(4, attribute.key());
        return store.behaviour.legacy ? column : column.number(14, attribute.oid());
    }

    private Message locations(SimulatedTable table, Message request) {
        Message answer = new Message();
        (request.numberOr(7, 0) == 1 ? table.tablets : table.leaves())
                .stream().limit(request.numberOr(5, 10)).forEach(tablet -> answer.message(2, locations(store, tablet)));
        return answer;
    }

    private Message streams(Message request) {
        boolean ofNamespace = request.numberOr(3, 1) == 2;
        Message answer = new Message();
        store.streams.values().stream()
                .filter(stream -> stream.table == null
                        ? ofNamespace && request.text(2).equals(Store.NAMESPACE_ID)
                        : !ofNamespace && request.text(1).equals(stream.table.id))
                .forEach(stream -> answer.message(2, describe(stream)));
        return answer;
    }

    private Message tablesOf(Stream stream) {
        Message answer = new Message();
        store.tables.values().stream()
                .filter(stream::includes)
                .forEach(table ->
                        answer.message(2, new Message().text(1, stream.id).text(2, table.id)));
        return answer.text(3, Store.NAMESPACE_ID);
    }

    private Message describe(Stream stream) {
        Message info = new Message().text(1, stream.id);
        store.tables.values().stream().filter(stream::includes).forEach(table -> info.text(2, table.id));
        info.message(3, new Message().text(1, "record_type").text(2, stream.recordType));
        info.message(3, new Message().text(1, "checkpoint_type").text(2, stream.checkpointType));
        return stream.table == null ? info.text(4, Store.NAMESPACE_ID).number(7, stream.snapshotTime) : info;
    }

    private SimulatedTable table(Message request) {
        SimulatedTable table = store.tables.get(request.require(1).message(1).text(1));
        if (table == null) {
            throw new Refused(3, Refused.NOT_FOUND, "The object does not exist");
        }
        return table;
    }

    private Stream stream(String id) {
        Stream stream = store.streams.get(id);
        if (stream == null) {
            throw new Refused(3, Refused.NOT_FOUND, "Could not find CDC stream");
        }
        return stream;
    }

    private static Message namespace(String id, String name, long type) {
        return new Message().text(1, id).text(2, name).number(3, type);
    }

    private static Message instance(String uuid) {
        return new Message().text(1, uuid).number(2, 1);
    }

    private static Message address(Store store, int server) {
        RpcServer rpc = store.tabletServers.get(server);
        return new Message().text(1, rpc.host()).number(2, rpc.port());
    }

    private static byte[] bound(int hash) {
        return hash % SimulatedTablet.HASHES == 0 ? new byte[0] : new byte[] {(byte) (hash >> 8), (byte) hash};
    }
}
