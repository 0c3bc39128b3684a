package io.jetcdc.yugabyte.internal.rpc;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.jetcdc.CdcException;
import io.jetcdc.yugabyte.internal.pb.TransportError;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One socket to one server, with one call at a time. Only {@link #close} is for other threads. */
final class Connection {
    private static final int SERVER_TOO_BUSY = 4;
    private static final int SERVER_SHUTTING_DOWN = 11;
    // Servers close a connection that has been idle for about a minute.
    private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Endpoint endpoint;
    private final int timeoutMillis;
    private final Socket socket = new Socket();
    private InputStream in = InputStream.nullInputStream();
    private OutputStream out = OutputStream.nullOutputStream();
    private long usedAt = System.nanoTime();
    private int callId;

    Connection(Endpoint endpoint, int timeoutMillis) {
        this.endpoint = endpoint;
        this.timeoutMillis = timeoutMillis;
    }

    void open(@Nullable SSLSocketFactory tls, boolean verifyHost) throws IOException {
        socket.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), timeoutMillis);
        socket.setSoTimeout(timeoutMillis);
        socket.setTcpNoDelay(true);
        Socket channel = tls == null ? socket : secure(tls, verifyHost);
        in = new BufferedInputStream(channel.getInputStream(), 1 << 16);
        out = channel.getOutputStream();
        out.write(Frames.preamble());
    }

    boolean isUsable() {
        return !socket.isClosed() && System.nanoTime() - usedAt < MAX_IDLE_NANOS;
    }

    /** Makes a call. An {@code IOException} is a failure that another attempt may cure. */
    <R extends Message> R call(String service, Message request, Parser<R> parser) throws IOException {
        callId = (callId + 1) & Integer.MAX_VALUE;
        usedAt = System.nanoTime();
        out.write(Frames.request(callId, service, timeoutMillis, request));
        Frames.Answer answer = Frames.read(in);
        while (answer == null) {
            if (System.nanoTime() - usedAt > TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
                throw new SocketTimeoutException("only heartbeats for " + timeoutMillis + " ms");
            }
            answer = Frames.read(in);
        }
        if (answer.header().getIsError()) {
            TransportError error = answer.parse(TransportError.parser());
            if (error.getCode() == SERVER_TOO_BUSY || error.getCode() == SERVER_SHUTTING_DOWN) {
                throw new IOException(error.getMessage());
            }
            throw new CdcException(
                    CdcException.Kind.CONNECTION,
                    endpoint + " refused the call " + Frames.methodOf(request) + ": " + error.getMessage() + ".",
                    "check that the master addresses are those of yb-master (port"
                            + " 7100) and that YugabyteDB is 2024.2 or later; for a server of 2022 use setLegacyStreams.");
        }
        if (answer.header().getCallId() != callId) {
            throw Frames.damaged("it answers call " + answer.header().getCallId() + ", not " + callId, null);
        }
        return answer.parse(parser);
    }

    /** Closes the plain socket, since closing a TLS one can block. */
    void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The connection is of no more use either way.
        }
    }

    private Socket secure(SSLSocketFactory tls, boolean verifyHost) throws IOException {
        SSLSocket secure = (SSLSocket) tls.createSocket(socket, endpoint.host(), endpoint.port(), true);
        if (verifyHost) {
            SSLParameters parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(parameters);
        }
        try {
            secure.startHandshake();
        } catch (SSLHandshakeException e) {
            if (e.getCause() instanceof CertificateException) {
                throw new CdcException(
                        CdcException.Kind.CONNECTION,
                        "The certificate of " + endpoint + " is not trusted: " + e.getMessage() + ".",
                        "give"
                                + " setSslRootCertificateFile the cluster's node-to-node CA, and use host names that"
                                + " the certificates hold.",
                        e);
            }
            throw e;
        }
        return secure;
    }
}
