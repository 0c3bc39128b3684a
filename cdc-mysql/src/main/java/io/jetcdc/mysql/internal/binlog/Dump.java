package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.MySqlGtids;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.Bytes;
import io.jetcdc.mysql.internal.wire.ClientMessage;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.Packets;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.io.InputStream;
import java.util.UUID;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A connection over which the server sends its binlog. Checksums are verified, and compressed transactions opened. */
final class Dump implements EventSource {
    /** A reader with this id stops at the end of the log, and displaces no other. */
    static final long SCANNER = 0;

    private static final int DUMP = 0x12;
    private static final int DUMP_GTID = 0x1E;
    private static final int STOP_AT_END = 1;
    private static final int SEND_ANNOTATIONS = 2;
    private static final int THROUGH_GTIDS = 4;
    private static final int CANNOT_READ_LOG = 1236;
    private static final int SAME_SERVER_ID = 4052;
    private static final int CHECKSUM = 4;

    private final MySqlSession session;
    private final Packets packets;
    private final Point from;
    private final long serverId;
    private final CRC32 crc = new CRC32();
    private boolean checksums;
    private @Nullable Payload payload;

    /** Starts at a point's GTIDs if it has any, else at its offset. */
    Dump(MySqlServerInfo server, Point from, long serverId, boolean annotations) {
        this.session = server.newSession();
        this.packets = session.packets();
        this.from = from;
        this.serverId = serverId;
        // MySQL lets readers share a server id if their UUIDs differ.
        String uuid = SqlText.literal(UUID.randomUUID().toString());
        session.query("SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
                + " @master_heartbeat_period = 250000000, @source_heartbeat_period = 250000000,"
                + " @mariadb_slave_capability = 4, @slave_uuid = " + uuid + ", @replica_uuid = " + uuid);
        int flags =
                (serverId == SCANNER ? STOP_AT_END : 0) | (annotations && server.isMariaDb() ? SEND_ANNOTATIONS : 0);
        Gtids gtids = from.gtids();
        ClientMessage request = new ClientMessage();
        if (gtids instanceof MySqlGtids set) {
            byte[] encoded = set.encode();
            request.number(DUMP_GTID, 1)
                    .number(flags | THROUGH_GTIDS, 2)
                    .number(serverId, 4)
                    .number(0, 4);
            request.number(LogFile.START, 8).number(encoded.length, 4).bytes(encoded);
        } else if (gtids != null) {
            session.query(
                    "SET @slave_gtid_strict_mode = 1, @slave_connect_state = " + SqlText.literal(gtids.toString()));
            request.number(DUMP, 1).number(LogFile.START, 4).number(flags, 2).number(serverId, 4);
        } else {
            request.number(DUMP, 1)
                    .number(startsEarly(from) ? LogFile.START : from.offset(), 4)
                    .number(flags, 2)
                    .number(serverId, 4);
            request.text(from.file().name());
        }
        packets.command(request);
    }

    /** A request has room for 32 bits of offset, so a point beyond them is reached from its file's start. */
    static boolean startsEarly(Point from) {
        return from.gtids() == null && from.offset() >= 1L << 32;
    }

    @Override
    public boolean ready(int millis) {
        return payload != null || packets.ready(millis);
    }

    @Override
    public @Nullable Event next() {
        if (payload != null) {
            Event inner = payload.next();
            if (inner != null) {
                return inner;
            }
            payload.close();
            payload = null;
        }
        Bytes packet = packet();
        if (Packets.isEnd(packet)) {
            if (serverId != SCANNER) {
                throw new ConnectionLostException("The server ended the binlog stream.", null);
            }
            return null;
        }
        packet.skip(1);
        Event header = Event.parse(packet.fork());
        if (header.type() == Event.PAYLOAD) {

            payload = new Payload(header.body(), new PayloadBytes(packet, header.body(), header.size()));
            return header;
        }
        Bytes whole = packets.complete(packet);
        if (header.type() == Event.FORMAT) {
            // The algorithm stands before the room for a checksum, which this event always has.
            Bytes algorithm = whole.fork();
            algorithm.skip(whole.remaining() - CHECKSUM - 1);
            checksums = algorithm.u8() == 1;
        } else if (checksums) {
            Bytes event = whole.slice(whole.remaining() - CHECKSUM);
            crc.reset();
            crc.update(event.array(), event.position(), event.remaining());
            verify(whole.u32());
            return Event.parse(event);
        }
        return Event.parse(whole);
    }

    private void verify(long checksum) {
        if (crc.getValue() != checksum) {
            throw Bytes.damaged("an event with a wrong checksum");
        }
    }

    private Bytes packet() {
        try {
            return packets.checked(packets.part());
        } catch (ServerError e) {
            if (e.code() == SAME_SERVER_ID) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "Another binlog reader has the server id " + serverId + ".",
                        "give each source its own" + " with setDatabaseClientId, or set none.",
                        e);
            } else if (e.code() == CANNOT_READ_LOG) {
                throw new PositionLostException("The binlog cannot be read from " + from + ": " + e.getMessage(), e);
            } else if (e.code() == ServerError.INTERRUPTED) {
                throw new ConnectionLostException("The binlog stream was killed.", e);
            }
            throw e;
        }
    }

    /** Ends the connection, and leaves the event in hand intact. */
    void disconnect() {
        session.close();
    }

    @Override
    public void close() {
        if (payload != null) {
            payload.close();
        }
        session.close();
    }

    /** A compressed transaction as it arrives, so that no more than one packet of it is held. */
    private final class PayloadBytes extends InputStream {
        private final int eventStart;
        private Bytes part;
        /** The event's bytes that are not yet passed, without its checksum; until the first read, all of them. */
        private long left;

        private boolean started;

        PayloadBytes(Bytes event, Bytes body, long length) {
            this.eventStart = event.position();
            this.part = body;
            this.left = length - (checksums ? CHECKSUM : 0);
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (!started) {
                started = true;
                crc.reset();
                crc.update(part.array(), eventStart, part.position() - eventStart);
                left -= part.position() - eventStart;
            }
            if (left <= 0) {
                return -1;
            }
            int count = (int) Math.min(Math.min(length, left), current().remaining());
            System.arraycopy(part.array(), part.skip(count), into, offset, count);
            crc.update(into, offset, count);
            left -= count;
            if (left == 0) {
                Bytes tail = packets.complete(part);
                if (checksums) {
                    verify(tail.u32());
                }
            }
            return count;
        }

        private Bytes current() {
            if (part.remaining() == 0 && packets.isContinued()) {
                part = packets.part();
            }
            if (part.remaining() == 0) {
                throw Bytes.damaged("a compressed transaction that ends early");
            }
            return part;
        }
    }
}
