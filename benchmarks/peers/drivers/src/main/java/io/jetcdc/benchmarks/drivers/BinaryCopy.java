package io.jetcdc.benchmarks.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Trial;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** PostgreSQL's {@code COPY} in its binary format. */
final class BinaryCopy {

    private static final int FILE_HEADER_BYTES = 19;
    private static final long MICROS_TO_2000 = 946_684_800_000_000L;

    private BinaryCopy() {}

    static void read(Trial trial, Consumer<Order> orders) throws SQLException {
        try (Connection connection = trial.connect("")) {
            CopyOut copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY " + trial.table() + " TO STDOUT (FORMAT binary)");
            ByteBuffer row = ByteBuffer.wrap(copy.readFromCopy()).position(FILE_HEADER_BYTES);
            while (row.getShort() > 0) {
                orders.accept(order(row));
                row = ByteBuffer.wrap(copy.readFromCopy());
            }
        }
    }

    private static Order order(ByteBuffer row) {
        Order order = new Order();
        order.id = value(row).getLong();
        order.quantity = value(row).getInt();
        order.customer = text(row);
        order.status = text(row);
        order.amount = amount(value(row));
        order.created = value(row).getLong() + MICROS_TO_2000;
        order.paid = value(row).get() != 0;
        order.note = text(row);
        return order;
    }

    /** Passes over the length of a value. */
    private static ByteBuffer value(ByteBuffer row) {
        return row.position(row.position() + Integer.BYTES);
    }

    private static String text(ByteBuffer row) {
        int length = row.getInt();
        String text = new String(row.array(), row.position(), length, UTF_8);
        row.position(row.position() + length);
        return text;
    }

    /** Reads digits to the base 10,000. Every amount is positive, and ends in cents. */
    private static BigDecimal amount(ByteBuffer row) {
        int digits = row.getShort();
        row.position(row.position() + 3 * Short.BYTES);
        long tenThousandths = 0;
        for (int i = 0; i < digits; i++) {
            tenThousandths = tenThousandths * 10_000 + row.getShort();
        }
        return BigDecimal.valueOf(tenThousandths / 100, 2);
    }
}
