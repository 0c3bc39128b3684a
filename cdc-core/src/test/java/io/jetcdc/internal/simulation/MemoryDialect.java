package io.jetcdc.internal.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a {@link MemoryServer}. {@code turn} lets the rest of the world go on, and may break the connection. */
record MemoryDialect(MemoryServer server, Runnable turn, Runnable afterRow) implements Dialect<Integer> {
    MemoryDialect(MemoryServer server, Runnable turn) {
        this(server, turn, () -> {});
    }

    private record Point(int count) implements ViewPoint<Integer> {
        @Override
        public boolean saw(Transaction<Integer> transaction) {
            return transaction.start() < count;
        }

        @Override
        public boolean isBehind(Integer position) {
            return position >= count;
        }

        @Override
        public String text() {
            return Integer.toString(count);
        }
    }

    @Override
    public Database<Integer> open(ILogger logger) {
        return new Connection();
    }

    @Override
    public byte[] encode(Integer position) {
        return position.toString().getBytes(UTF_8);
    }

    @Override
    public Integer decode(byte[] position) {
        return Integer.valueOf(new String(position, UTF_8));
    }

    @Override
    public ViewPoint<Integer> parseViewPoint(String text) {
        return new Point(Integer.parseInt(text));
    }

    private final class Connection implements Database<Integer> {
        @Override
        public List<Finding> check(boolean resuming) {
            return List.of();
        }

        @Override
        public List<TableId> tables() {
            return server.states.get(server.visible).keySet().stream()
                    .map(name -> server.schema(name).id())
                    .toList();
        }

        @Override
        public Start<Integer> begin(boolean afterLoss) {
            return new Start<>(server.visible, 0);
        }

        @Override
        public Integer adopt(Integer position, List<TableId> tables) {
            return position;
        }

        @Override
        public long estimateRows(TableId table) {
            return 0;
        }

        @Override
        public TableView<Integer> openView(TableId table, Integer known) {
            turn.run();
            TreeMap<Integer, Object[]> rows = server.states.get(server.visible).get(table.table());
            return rows == null ? null : new View(server.schema(table.table()), now(), rows, afterRow);
        }

        @Override
        public ViewPoint<Integer> now() {
            return new Point(server.visible);
        }

        @Override
        public int compareKeys(String keyOrder, Object[] a, Object[] b) {
            return Integer.compare((Integer) a[0], (Integer) b[0]);
        }

        @Override
        public LogReader<Integer> openLog(Integer position) {
            return new Log(position);
        }

        @Override
        public void dropServerObjects() {}

        @Override
        public void abort() {}

        @Override
        public void close() {}
    }

    private record View(
            TableSchema schema, ViewPoint<Integer> point, TreeMap<Integer, Object[]> rows, Runnable afterRow)
            implements TableView<Integer> {
        @Override
        public String keyOrder() {
            return "id";
        }

        @Override
        public Object[] nthKey(Object[] after, long n) {
            return range(after, null).skip(n - 1).findFirst().map(schema::keyOf).orElse(null);
        }

        @Override
        public void read(Object[] after, Object[] upTo, int limit, Consumer<Object[]> consumer) {
            range(after, upTo).limit(limit).forEach(consumer.andThen(row -> afterRow.run()));
        }

        @Override
        public void close() {}

        private Stream<Object[]> range(Object[] after, Object[] upTo) {
            return rows.values().stream()
                    .filter(row -> (after == null || (Integer) row[0] > (Integer) after[0])
                            && (upTo == null || (Integer) row[0] <= (Integer) upTo[0]));
        }
    }

    private final class Log implements LogReader<Integer> {
        private int position;
        private int emptyPolls;

        Log(int position) {
            this.position = position;
        }

        @Override
        public boolean poll(LogListener<Integer> listener, int waitMillis) {
            if (position < server.log.size()) {
                server.log.get(position++).accept(listener);
                return true;
            } else if (waitMillis > 0 || ++emptyPolls % 4 == 0) {
                // A capture that has work between polls gets a few before the world goes on.
                turn.run();
            }
            return false;
        }

        @Override
        public Map<TableId, String> waiting() {
            return Map.of();
        }

        @Override
        public void confirm(Integer confirmed) {}

        @Override
        public void keepAlive() {}

        @Override
        public long bytesAfter(Integer read) {
            return 0;
        }

        @Override
        public void close() {}
    }
}
