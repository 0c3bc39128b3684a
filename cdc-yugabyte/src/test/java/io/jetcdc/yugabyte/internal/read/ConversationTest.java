package io.jetcdc.yugabyte.internal.read;

import static io.jetcdc.yugabyte.Hex.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.testkit.contract.Spy;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Endpoint;
import io.jetcdc.yugabyte.internal.rpc.Network;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** One tablet from its snapshot to its log, in bytes worked out from the protocol's description, with no simulator. */
class ConversationTest {
    private static final String IDS = "1201 't' 3201 's' 3a01 'x' ";
    private static final String IN_SNAPSHOT = "14 0802 103d 1a00 20ffffffffffffffffff01 288020 ";
    private static final String STORED = "1206 0a04 0802 103d 1a00 208020";

    private record Call(String method, String request, String answer) {}

    private static final List<Call> CALLS = List.of(
            new Call("GetCheckpoint", "0a01 's' 1201 't'", STORED),
            new Call("GetCheckpoint", "0a01 's' 1201 't' 1a01 'x'", STORED),
            // The only page: a READ of id 5.
            new Call(
                    "GetChanges",
                    IDS + "42" + IN_SNAPSHOT + "4801 52" + IN_SNAPSHOT,
                    "4217 0a15 108020 2007 2a08 0a02 'id' 1017 1805 3200 8a0101 'x'  4a0a 0802 103d 1a00 2000 2800"),
            new Call("GetChanges", IDS + "421b 0802 103d 1a11 'snapshot_done_key' 2000 2800", "4a04 0802 103d"),
            // A DELETE of id 5 at time 8192 and write 2 of transaction "a"; then checkpoint 2.62, and segment index 1.
            new Call(
                    "GetChanges",
                    IDS + "420a 0802 103d 1a00 2000 2800 4801 520b 0802 103d 1a00 2000 288020 588020 6000",
                    "4222 0a18 0a01 'a' 108040 2002 2a00 3208 0a02 'id' 1017 1805 8a0101 'x' 1206 0802 103f 1802"
                            + " 4a04 0802 103e 508040 5801"),
            // The answer's three values are echoed, and the acknowledgement stays behind.
            new Call(
                    "GetChanges",
                    IDS + "4204 0802 103e 4801 520b 0802 103d 1a00 2000 288020 588040 6001",
                    "4a04 0802 103e 508060"));

    @Test
    @SuppressWarnings("unchecked")
    void snapshotThenLog() throws Exception {
        List<ChangeRecord> records = new ArrayList<>();
        CaptureContext<ChangeRecord> context = Spy.of(
                CaptureContext.class,
                (self, method, arguments) -> method.getName().equals("store")
                        ? Spy.of(SourceStore.class, (store, source, none) -> "n")
                        : method.getName().equals("emit") && !records.add((ChangeRecord) arguments[0]));
        TableFilter all = new TableFilter(NameFilter.ALL, NameFilter.ALL, NameFilter.ALL);
        TabletOutput output = new TabletOutput(
                context, new SourceSettings("n", all, StartMode.SNAPSHOT_THEN_STREAM, null, false), () -> {});
        TableColumns table = new TableColumns(
                "x", new TableId("d", "public", "items"), 0, List.of(new TableColumns.Attribute("id", 23, true)));
        TabletState planned = TabletState.planned("s", new Tablet("t", "", ""), TableState.planned(table, true));

        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Cluster cluster = new Cluster(new Network(
                        List.of(),
                        List.of(new Endpoint(server.getInetAddress().getHostAddress(), server.getLocalPort())),
                        null,
                        Duration.ofSeconds(60)))) {
            FutureTask<List<String>> heard = new FutureTask<>(() -> serve(server));
            new Thread(heard).start();
            StreamReader reader = new StreamReader(planned, cluster, output, RecordType.OLD_AND_NEW, false);
            assertThat(reader.turn(null) && reader.turn(null)).isTrue();
            assertThat(reader.turn(null)).as("waits for a checkpoint").isFalse();
            TabletState committed = reader.state();
            while (reader.turn(committed)) {
                assertThat(records).isNotEmpty();
            }

            assertThat(heard.get())
                    .isEqualTo(CALLS.stream().map(ConversationTest::expected).toList());
            assertThat(records)
                    .map(record -> record.operation() + record.key().toJson())
                    .containsExactly("SYNC{\"id\":5}", "DELETE{\"id\":5}");
            assertThat(reader.state().position()).isEqualTo(TabletPosition.of(2, 62, 12_288));
        }
    }

    private static String expected(Call call) {
        int method = call.method.length();
        String header = "%02x 08%02x 12%02x 0a11 'yb.cdc.CDCService' 12%02x '%s' 18e0d403 %02x"
                .formatted(
                        29 + method,
                        CALLS.indexOf(call) + 1,
                        21 + method,
                        method,
                        call.method,
                        bytes(call.request).length);
        return HexFormat.of().formatHex(bytes(header + call.request));
    }

    private static List<String> serve(ServerSocket server) throws IOException {
        List<String> frames = new ArrayList<>();
        try (Socket socket = server.accept()) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            assertThat(in.readNBytes(3)).isEqualTo(bytes("594201"));
            for (Call call : CALLS) {
                frames.add(HexFormat.of().formatHex(in.readNBytes(in.readInt())));
                byte[] answer =
                        bytes("04 08%02x 1000 %02x".formatted(frames.size(), bytes(call.answer).length) + call.answer);
                out.writeInt(answer.length);
                out.write(answer);
            }
        }
        return frames;
    }
}
