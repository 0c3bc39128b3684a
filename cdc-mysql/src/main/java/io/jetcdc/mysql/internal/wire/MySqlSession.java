package io.jetcdc.mysql.internal.wire;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One logged-in connection. */
public final class MySqlSession implements AutoCloseable {
    private static final int QUIT = 0x01;
    private static final int QUERY = 0x03;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE_STATEMENT = 0x19;

    private final Packets packets;
    private final Runnable disconnect;

    MySqlSession(Packets packets, Runnable disconnect) {
        this.packets = packets;
        this.disconnect = disconnect;
    }

    public Packets packets() {
        return packets;
    }

    /** Runs a statement and returns its rows as text, with an empty text for NULL. */
    public List<List<String>> query(String sql) {
        send(sql);
        return result();
    }

    /** Returns the first row of a query that always has one. */
    public List<String> row(String sql) {
        List<List<String>> rows = query(sql);
        if (rows.isEmpty()) {
            throw new CdcException("The server gave no row for " + sql);
        }
        return rows.get(0);
    }

    public String value(String sql) {
        return row(sql).get(0);
    }

    /** Starts a statement, which {@link #result} must finish. */
    public void send(String sql) {
        packets.command(new ClientMessage().number(QUERY, 1).text(sql));
    }

    public List<List<String>> result() {
        List<List<String>> rows = new ArrayList<>();
        if (packets.read().peek() != 0) {
            skipDefinitions();
            for (Bytes row = packets.read(); !Packets.isEnd(row); row = packets.read()) {
                List<String> values = new ArrayList<>();
                while (row.remaining() > 0) {
                    if (row.peek() == 0xFB) {
                        row.skip(1);
                        values.add("");
                    } else {
                        values.add(row.utf8(row.length()));
                    }
                }
                rows.add(values);
            }
        }
        return rows;
    }

    /** Runs a query over the binary protocol, which keeps every bit of a FLOAT, and hands on each row as it comes. */
    public void stream(String sql, Consumer<Bytes> rows) {
        packets.command(new ClientMessage().number(PREPARE, 1).text(sql));
        Bytes prepared = packets.read();
        prepared.skip(1);
        long id = prepared.u32();
        skipDefinitions();
        packets.command(new ClientMessage()
                .number(EXECUTE, 1)
                .number(id, 4)
                .number(0, 1)
                .number(1, 4));
        packets.read();
        skipDefinitions();
        for (Bytes row = packets.read(); !Packets.isEnd(row); row = packets.read()) {
            rows.accept(row);
        }
        packets.command(new ClientMessage().number(CLOSE_STATEMENT, 1).number(id, 4));
    }

    /** Has the server end this session, and so free its locks, if we stall or freeze before {@link #reset}. */
    public void expireWhenIdle() {
        expireAfter(TableView.IDLE_LIMIT.toSeconds());
    }

    public void expireAfter(long seconds) {
        query("SET wait_timeout = " + seconds + ", net_write_timeout = " + seconds);
    }

    /** Frees all locks, after which the session may be idle for any time. */
    public void reset() {
        query("ROLLBACK");
        query("UNLOCK TABLES");
        expireAfter(Connector.LONGEST_TIMEOUT);
    }

    private void skipDefinitions() {
        Bytes packet;
        do {
            packet = packets.read();
        } while (!Packets.isEnd(packet));
    }

    @Override
    public void close() {
        try {
            // Saves the server a warning about an aborted connection. So small a write never waits.
            packets.command(new ClientMessage().number(QUIT, 1));
        } catch (ConnectionLostException ignored) {
            // It is closed either way.
        }
        disconnect.run();
    }
}
