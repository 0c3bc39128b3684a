package io.jetcdc.yugabyte.internal.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.jetcdc.CdcException;
import io.jetcdc.yugabyte.internal.pb.RequestHeader;
import io.jetcdc.yugabyte.internal.pb.ResponseHeader;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A frame is its length in four bytes, then a header and a body, each after its size as a varint. */
final class Frames {
    /** The server's own limit, {@code rpc_max_message_size}. */
    static final int MAX_BYTES = 255 << 20;

    private Frames() {}

    /** An answer whose body is not yet parsed. */
    record Answer(ResponseHeader header, ByteBuffer body) {
        <R extends Message> R parse(Parser<R> parser) {
            try {
                return DiscardUnknownFieldsParser.wrap(parser).parseFrom(body.duplicate());
            } catch (InvalidProtocolBufferException e) {
                throw damaged(e.getMessage(), e);
            }
        }
    }

    /** Returns what a client sends first on each connection. */
    static byte[] preamble() {
        return new byte[] {'Y', 'B', 1};
    }

    /** Returns the name of the method that takes a request. */
    static String methodOf(Message request) {
        String name = request.getDescriptorForType().getName();
        return name.substring(0, name.length() - "Request".length());
    }

    static byte[] request(int callId, String service, int timeoutMillis, Message request) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        frame.write(new byte[Integer.BYTES]);
        RequestHeader.newBuilder()
                .setCallId(callId)
                .setRemoteMethod(RequestHeader.RemoteMethod.newBuilder()
                        .setServiceName(service)
                        .setMethodName(methodOf(request)))
                .setTimeoutMillis(timeoutMillis)
                .build()
                .writeDelimitedTo(frame);
        request.writeDelimitedTo(frame);
        return ByteBuffer.wrap(frame.toByteArray())
                .putInt(frame.size() - Integer.BYTES)
                .array();
    }

    /** Returns the next frame, or null for a heartbeat. An {@code IOException} is the connection's fault. */
    static @Nullable Answer read(InputStream in) throws IOException {
        int length = new DataInputStream(in).readInt();
        if (length == 0) {
            return null;
        }
        if (length < 0 || length > MAX_BYTES) {
            throw damaged(
                    "it claims " + Integer.toUnsignedString(length) + " bytes, and the limit is " + MAX_BYTES, null);
        }
        // Memory is taken as bytes arrive, not on the word of the length.
        byte[] frame = in.readNBytes(length);
        if (frame.length < length) {
            throw new EOFException("the connection ended inside a frame");
        }
        try {
            return split(frame);
        } catch (IOException e) {
            throw damaged(e.getMessage(), e);
        }
    }

    static CdcException damaged(@Nullable String why, @Nullable Throwable cause) {
        return new CdcException(
                CdcException.Kind.CONNECTION,
                "A frame from YugabyteDB is damaged or too large: " + why + ".",
                "check that the address is an RPC"
                        + " port (7100 on a master, 9100 on a tablet server), and that TLS is set as the server expects.",
                cause);
    }

    private static Answer split(byte[] frame) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(frame);
        ResponseHeader header = ResponseHeader.parseFrom(in.readBytes());
        int size = in.readRawVarint32();
        int start = in.getTotalBytesRead();
        if (size != frame.length - start) {
            throw new IOException("its body claims " + size + " bytes and has " + (frame.length - start));
        }
        int messageSize = header.getSidecarOffsetsCount() == 0 ? size : header.getSidecarOffsets(0);
        if (messageSize < 0 || messageSize > size) {
            throw new IOException("a sidecar lies outside its body");
        }
        return new Answer(header, ByteBuffer.wrap(frame, start, messageSize));
    }
}
