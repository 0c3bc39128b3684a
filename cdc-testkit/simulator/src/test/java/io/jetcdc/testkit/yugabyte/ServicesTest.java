package io.jetcdc.testkit.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Requests that the vendor's client makes and our source does not. */
class ServicesTest {

    private final Store store = new Store(1);
    private final MasterService master = new MasterService(store, store.leadingMaster);
    private final SimulatedTable table;
    private final Stream stream;

    ServicesTest() {
        store.createTable(
                "t", 1, List.of(Attribute.key("id", Attribute.INTEGER), Attribute.value("a", Attribute.TEXT)));
        table = store.named("t");
        stream = store.createStream("PG_FULL", "EXPLICIT", 2);
    }

    @Test
    void columnsKeepTheirIds() {
        store.alter(table, List.of(table.columns().get(0), Attribute.value("b", Attribute.TEXT)));
        Message schema = master.call("GetTableSchema", new Message().message(1, new Message().text(1, table.id)));

        Message lastColumn = schema.message(2).message(1);
        assertThat(lastColumn.text(2)).isEqualTo("b");
        assertThat(lastColumn.numberOr(1, -1)).isEqualTo(2);
    }

    @Test
    void tablesAreListedWithoutANamespace() {
        assertThat(master.call("ListTables", new Message()).message(2).text(1)).isEqualTo(table.id);
    }

    @Test
    void streamListsItsTables() {
        Message info = master.call("GetCDCDBStreamInfo", new Message().text(1, stream.id));

        assertThat(info.message(2).text(2)).isEqualTo(table.id);
        assertThat(info.text(3)).isEqualTo(Store.NAMESPACE_ID);
    }

    @Test
    void emptyTabletIdNamesNoParent() {
        try (RpcServer server = new RpcServer(Map.of(), new Faults(), null)) {
            store.tabletServers.addAll(List.of(server, server, server));
            Message request = new Message()
                    .message(1, new Message().text(1, stream.id).text(2, table.id))
                    .text(2, "");

            Message answer = new CdcService(store, 0).call("GetTabletListToPollForCDC", request);

            assertThat(answer.message(2).message(1).text(1)).isEqualTo(table.tablets.get(0).id);
        }
    }
}
