package io.jetcdc.benchmarks.ours;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.impl.JobExecutionRecord;
import com.hazelcast.jet.impl.JobRepository;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Lags;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.ViewShop;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.cache.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the views of {@link ViewShop}, and then follows changes to them. */
final class ViewTrial {
    private static final long WARM_UP_MILLIS = 8_000;

    private ViewTrial() {}

    static void run(JetTrial jet, Trial trial) throws Exception {
        ViewShop shop = new ViewShop(trial.rows());
        HazelcastInstance member = jet.member();
        IMap<Object, Object> pages = member.getMap("pages");
        IMap<Object, Object> sales = member.getMap("sales");
        double emptyHeap = ViewShop.heapMegabytes();
        long start = System.nanoTime();
        CdcCache cache = CdcCache.builder("bench", Sources.ofAllTables(trial))
                .view(View.aggregate("sales", trial.qualified(shop.table("items")))
                        .groupBy("product")
                        .count("n")
                        .sum("price", "total"))
                .view(View.document("pages", trial.qualified(shop.table("orders")))
                        .children("items", trial.qualified(shop.table("items")), "order_id")
                        .lookup("customer", trial.qualified(shop.table("customers")), "customer_id"))
                .start(member);
        while (pages.size() < shop.orders() || sales.size() < ViewShop.PRODUCTS) {
            if (cache.job().getFuture().isDone()) {
                cache.job().join();
            }
            Thread.sleep(50);
        }
        Figure.ROWS_PER_SECOND.report(shop.rows() / Meter.secondsSince(start));
        long checksum = Stream.of(pages, sales)
                .flatMap(map -> map
                        .<Long>project(
                                entry -> ViewShop.checksum(entry.getValue().toString()))
                        .stream())
                .mapToLong(Long::longValue)
                .sum();
        Figure.CHECKSUM.report(Figure.checksum(ViewShop.scaled(checksum)));
        follow(member, cache, pages, Long.parseLong(trial.get(Trial.Key.MILLIS)));
        Figure.HEAP_MEGABYTES.report(ViewShop.heapMegabytes() - emptyHeap);
    }

    /** The harness writes from the checksum on. */
    private static void follow(HazelcastInstance member, CdcCache cache, IMap<Object, Object> pages, long millis)
            throws InterruptedException {
        AtomicReference<@Nullable Lags> measuring = new AtomicReference<>();
        // Hazelcast reports every entry of a batch as added.
        pages.addEntryListener(
                (EntryAddedListener<Object, Object>) event -> {
                    long lag = Lags.nowMicros()
                            - ViewShop.changedAt(event.getValue().toString());
                    Optional.ofNullable(measuring.get()).ifPresent(lags -> lags.add(lag));
                },
                true);
        Thread.sleep(WARM_UP_MILLIS);
        Lags lags = new Lags();
        measuring.set(lags);
        JobRepository jobs = new JobRepository(member);
        long job = cache.job().getId();
        Map<Long, Long> checkpoints = new HashMap<>();
        for (long start = System.nanoTime(); Meter.secondsSince(start) * 1_000 < millis; Thread.sleep(100)) {
            JobExecutionRecord record = jobs.getJobExecutionRecord(job);
            checkpoints.put(record.snapshotId(), record.snapshotStats().duration());
        }
        lags.report();
        List<Long> sorted = checkpoints.values().stream().sorted().toList();
        Figure.CHECKPOINT_MILLIS.report(sorted.get(sorted.size() / 2));
        Figure.LONGEST_CHECKPOINT_MILLIS.report(sorted.get(sorted.size() - 1));
    }
}
