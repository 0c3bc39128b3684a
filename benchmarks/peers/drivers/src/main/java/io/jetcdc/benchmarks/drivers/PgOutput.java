package io.jetcdc.benchmarks.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Trial;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/** The messages of {@code pgoutput}, from the replication stream or from the SQL functions. */
final class PgOutput {
    private static final int BATCH_CHANGES = 250_000;

    private PgOutput() {}

    static void stream(Trial trial) throws SQLException {
        try (Connection connection =
                trial.connect("replication=database&assumeMinServerVersion=10&preferQueryMode=simple")) {
            PGReplicationStream stream = connection
                    .unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(Trial.SLOT)
                    .withSlotOption("proto_version", 1)
                    .withSlotOption("publication_names", trial.table())
                    .start();
            for (ByteBuffer message = stream.read(); message != null; message = stream.read()) {
                accept(message);
            }
        }
    }

    /** Consumes a temporary copy of the slot, so that no batch waits for a checkpoint, and advances the slot behind it. */
    static void throughCopyOfSlot(Trial trial) throws SQLException {
        try (Connection connection = trial.connect("prepareThreshold=-1&options=-c%20work_mem=256MB");
                PreparedStatement copy =
                        connection.prepareStatement("SELECT pg_copy_logical_replication_slot(?::name, 'copy', true)");
                PreparedStatement get =
                        connection.prepareStatement("SELECT lsn - '0/0', data FROM pg_logical_slot_get_binary_changes("
                                + "'copy', NULL, ?, 'proto_version', '1', 'publication_names', ?)");
                PreparedStatement advance =
                        connection.prepareStatement("SELECT pg_replication_slot_advance(?::name, '0/0'::pg_lsn + ?)")) {
            copy.setString(1, Trial.SLOT);
            copy.execute();
            connection.setAutoCommit(false);
            get.setFetchSize(10_000);
            get.setInt(1, BATCH_CHANGES);
            get.setString(2, trial.table());
            advance.setString(1, Trial.SLOT);
            // The server decodes a whole batch before it sends a row, so the clock must not wait for the first one.
            Meter.startClock();
            for (long end = readBatch(get); end != 0; end = readBatch(get)) {
                advance.setLong(2, end);
                advance.execute();
                connection.commit();
            }
        }
    }

    private static long readBatch(PreparedStatement get) throws SQLException {
        long end = 0;
        try (ResultSet rows = get.executeQuery()) {
            while (rows.next()) {
                ByteBuffer message = ByteBuffer.wrap(rows.getBytes(2));
                if (message.get(0) == 'C') {
                    end = rows.getLong(1);
                }
                accept(message);
            }
        }
        return end;
    }

    private static void accept(ByteBuffer message) {
        byte type = message.get();
        if (type != 'I' && type != 'U' && type != 'D') {
            return;
        }
        // The relation, the kind of tuple and the number of columns. No update changes a key, so there is one tuple.
        message.position(message.position() + 7);
        Order order = new Order();
        order.id = Long.parseLong(text(message));
        if (type != 'D') {
            order.quantity = Integer.parseInt(text(message));
            order.customer = text(message);
            order.status = text(message);
            order.amount = new BigDecimal(text(message));
            order.created = micros(text(message));
            order.paid = text(message).equals("t");
            order.note = text(message);
        }
        Meter.row(order);
    }

    private static String text(ByteBuffer message) {
        message.get();
        int length = message.getInt();
        String text = new String(message.array(), message.arrayOffset() + message.position(), length, UTF_8);
        message.position(message.position() + length);
        return text;
    }

    /** By hand, because {@code DateTimeFormatter} would cost more than all the rest. */
    private static long micros(String text) {
        int nanos = 0;
        for (int i = 20; i < 29; i++) {
            nanos = nanos * 10 + (i < text.length() ? text.charAt(i) - '0' : 0);
        }
        return JdbcScan.micros(LocalDateTime.of(
                Integer.parseInt(text, 0, 4, 10),
                Integer.parseInt(text, 5, 7, 10),
                Integer.parseInt(text, 8, 10, 10),
                Integer.parseInt(text, 11, 13, 10),
                Integer.parseInt(text, 14, 16, 10),
                Integer.parseInt(text, 17, 19, 10),
                nanos));
    }
}
