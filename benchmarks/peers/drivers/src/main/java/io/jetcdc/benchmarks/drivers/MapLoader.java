package io.jetcdc.benchmarks.drivers;

import com.hazelcast.map.IMap;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Trial;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Fills a map with {@code setAll}, reading the next batch while one is on its way. */
final class MapLoader implements Consumer<Order> {

    private static final int BATCH = 32_768;

    private final IMap<Long, Row> map;
    private Map<Long, Row> batch = new HashMap<>();
    private CompletableFuture<Void> inFlight = CompletableFuture.completedFuture(null);

    private MapLoader(IMap<Long, Row> map) {
        this.map = map;
    }

    static void run(Trial trial) throws Exception {
        JetTrial jet = new JetTrial();
        MapLoader loader = new MapLoader(jet.member().getMap(JetTrial.MAP));
        Meter.start();
        JdbcScan.read(trial, loader);
        loader.send();
        jet.awaitMap(trial);
    }

    @Override
    public void accept(Order order) {
        batch.put(order.id, JetTrial.metered(order));
        if (batch.size() == BATCH) {
            send();
        }
    }

    private void send() {
        inFlight.join();
        inFlight = map.setAllAsync(batch).toCompletableFuture();
        batch = new HashMap<>(2 * BATCH);
    }
}
