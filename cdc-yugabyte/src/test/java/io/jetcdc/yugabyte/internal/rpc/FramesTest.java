package io.jetcdc.yugabyte.internal.rpc;

import static io.jetcdc.yugabyte.Hex.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.testkit.yugabyte.Message;
import io.jetcdc.testkit.yugabyte.Simulator;
import io.jetcdc.yugabyte.internal.pb.CreateCDCStreamRequest;
import io.jetcdc.yugabyte.internal.pb.GetCDCStreamResponse;
import io.jetcdc.yugabyte.internal.pb.GetChangesResponse;
import io.jetcdc.yugabyte.internal.pb.GetMasterRegistrationRequest;
import io.jetcdc.yugabyte.internal.pb.GetMasterRegistrationResponse;
import io.jetcdc.yugabyte.internal.pb.GetTableLocationsResponse;
import io.jetcdc.yugabyte.internal.pb.ListTablesResponse;
import io.jetcdc.yugabyte.internal.pb.RowMessage;
import io.jetcdc.yugabyte.internal.pb.TransportError;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** All bytes here were worked out from the protocol's description, not taken from the client or the simulator. */
class FramesTest {
    private static final String FIRST_CALL =
            "00000039 37 0801 1230 0a17 'yb.master.MasterService' 1215 'GetMasterRegistration' 18904e 00";

    @Test
    void firstCallOfAConnection() throws IOException {
        assertThat(Frames.preamble()).isEqualTo(bytes("59 42 01"));
        assertThat(Frames.request(
                        1, "yb.master.MasterService", 10_000, GetMasterRegistrationRequest.getDefaultInstance()))
                .isEqualTo(bytes(FIRST_CALL));
    }

    @Test
    void answerAfterAHeartbeatWithChecksumAndSidecarArrivingByteByByte() throws IOException {
        InputStream in =
                new ByteArrayInputStream(bytes("00000000  00000012 0b 0807 1000 1802 7d01020304  05 1801 ffffff")) {
                    @Override
                    public synchronized int read(byte[] into, int offset, int length) {
                        return super.read(into, offset, Math.min(1, length));
                    }
                };
        assertThat(Frames.read(in)).isNull();
        Frames.Answer answer = Frames.read(in);
        assertThat(answer.header().getCallId()).isEqualTo(7);
        assertThat(answer.parse(GetMasterRegistrationResponse.parser()).getRole())
                .isEqualTo(1);
    }

    @Test
    void transportError() throws IOException {
        Frames.Answer answer = read("0000000e 04 0801 1001  08 0a04 'busy' 1004");
        assertThat(answer.header().getIsError()).isTrue();
        assertThat(answer.parse(TransportError.parser()))
                .isEqualTo(TransportError.newBuilder()
                        .setMessage("busy")
                        .setCode(4)
                        .build());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0ff00001", // one byte over the limit
                "ffffffff",
                "'HTTP/1.1 400'",
                "00000002 05 08", // the header is longer than the frame
                "00000002 00 00", // no call id
                "00000003 02 0801", // no body
                "00000005 02 0801 05 00", // the body is longer than the frame
                "00000005 02 0801 00 00", // a byte after the body
                "00000006 04 0801 1809 00", // a sidecar beyond the body
                "00000006 02 0801 02 0a05" // the message is cut short
            })
    void damagedOrOversizedFrameIsRefused(String frame) {
        assertThatThrownBy(() -> read(frame).parse(GetChangesResponse.parser()))
                .isExactlyInstanceOf(CdcException.class)
                .hasMessageContainingAll("damaged or too large", "Remedy");
    }

    @Test
    void frameThatEndsEarlyIsALostConnection() {
        assertThatThrownBy(() -> read("0ff00000 02 0801")).isInstanceOf(EOFException.class);
    }

    @Test
    void mastersMessages() throws IOException {
        ListTablesResponse.Entry table = ListTablesResponse.parseFrom(
                        bytes("1218 0a01 'i' 1201 'n' 1804 2208 0a01 'd' 1201 'e' 1803 2803 3a02 'sc'"))
                .getTables(0);
        assertThat(table.getId() + table.getName() + table.getNamespace().getId() + table.getPgschemaName())
                .isEqualTo("indsc");
        assertThat(table.getRelationType()).isEqualTo(3);

        var tablet = GetTableLocationsResponse.parseFrom(bytes(
                        "1222 0a01 't' 2211 0a0d 0a01 'u' 1208 0a03 'ts1' 108c47 1001 2800 3208 12025555 1a02aaaa"))
                .getTabletLocations(0);
        assertThat(tablet.getReplicas(0).getRole()).isEqualTo(1);
        assertThat(tablet.getReplicas(0).getTsInfo().getPrivateRpcAddresses(0).getPort())
                .isEqualTo(9100);
        assertThat(tablet.getPartition().getPartitionKeyEnd().toByteArray()).isEqualTo(bytes("aaaa"));

        var stream = GetCDCStreamResponse.parseFrom(bytes("1211 0a01 's' 1201 'x' 1a06 0a01 'k' 1201 'v' 2201 'n'"))
                .getStream();
        assertThat(stream.getTableId(0) + stream.getOptions(0).getValue() + stream.getNamespaceId())
                .isEqualTo("xvn");
    }

    @Test
    void creationOfAStream() throws IOException {
        assertThat(CreateCDCStreamRequest.parseFrom(bytes("1006 1803 2204 'shop' 2802 3002 4802"))
                        .toString())
                .isEqualToIgnoringWhitespace("record_type: PG_FULL record_format: PROTO namespace_name: \"shop\""
                        + " source_type: CDCSDK checkpoint_type: EXPLICIT snapshot_option: USE_SNAPSHOT");
    }

    @Test
    void absentOperationIsNoInsert() throws IOException {
        assertThat(RowMessage.parseFrom(new byte[0]).getOp()).isEqualTo(RowMessage.Op.UNKNOWN);
        assertThat(RowMessage.parseFrom(bytes("2000")).getOp()).isEqualTo(RowMessage.Op.INSERT);
    }

    @Test
    void hybridTime() {
        assertThat(Instant.ofEpochMilli(TabletPosition.millis(6711260180246810624L)))
                .isEqualTo("2021-12-03T00:27:34.943Z");
    }

    @Test
    void simulatorTakesTheSameBytesAndNoOthers() throws IOException {
        assertThat(new Message().number(4, -1).text(3, "k").fixed64(7, 1).toBytes())
                .isEqualTo(bytes("20 ffffffffffffffffff01 1a01 'k' 39 0100000000000000"));
        try (Simulator simulator = new Simulator()) {
            Endpoint leader = Endpoint.parse(0, simulator.masterAddresses()).get(1);
            Frames.Answer answer = exchange(leader, "594201" + FIRST_CALL);
            assertThat(answer.header().getCallId()).isEqualTo(1);
            assertThat(answer.parse(GetMasterRegistrationResponse.parser()).getRole())
                    .isEqualTo(1);

            assertThatThrownBy(() -> exchange(leader, "'PRI * HTTP/2.0'")).isInstanceOf(IOException.class);
            String withExtraByte = FIRST_CALL.replace("00000039", "0000003a") + "00";
            assertThat(exchange(leader, "594201" + withExtraByte).header().getIsError())
                    .isTrue();
            assertThat(exchange(leader, "594201 00000004 02 0801 00").header().getIsError())
                    .isTrue();
            assertThat(simulator.faults().violations()).hasSize(2);
        }
    }

    private static Frames.Answer exchange(Endpoint server, String request) throws IOException {
        try (Socket socket = new Socket(server.host(), server.port())) {
            socket.getOutputStream().write(bytes(request));
            Frames.Answer answer = null;
            while (answer == null) {
                answer = Frames.read(socket.getInputStream());
            }
            return answer;
        }
    }

    private static Frames.Answer read(String frame) throws IOException {
        return Frames.read(new ByteArrayInputStream(bytes(frame)));
    }
}
