package io.jetcdc.examples;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcTransforms;
import io.jetcdc.ChangeRecord;
import io.jetcdc.RecordPart;
import io.jetcdc.cache.CachedTable;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.cache.View;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Java of docs/views.md. */
final class ViewExamples {
    private ViewExamples() {}

    record Customer(long id, String name, boolean active) implements Serializable {}

    record Revenue(int storeId, long n, BigDecimal total) implements Serializable {}

    record Payment(int storeId, long cents) implements Serializable {}

    static CdcCache start(HazelcastInstance hz, StreamSource<ChangeRecord> source) throws Exception {
        // region start
        CdcCache cache = CdcCache.builder("shop", source)
                .table("shop.customers", Long.class, Customer.class)
                .table("shop.products")
                .view(View.aggregate("revenue", "shop.payments")
                        .groupBy("store_id")
                        .count("n")
                        .sum("amount", "total"))
                .view(View.document("order_pages", "shop.orders")
                        .children("lines", "shop.order_lines", "order_id")
                        .lookup("customer", "shop.customers", "customer_id"))
                .start(hz);
        cache.awaitCaughtUp(Duration.ofMinutes(5));
        // endregion
        return cache;
    }

    static void filter(CdcCache.Builder builder) {
        // region filter
        builder.table(CachedTable.of("shop.customers", Long.class, Customer.class)
                .where(Customer::active)
                .map(Customer::name)
                .into("active_names"));
        // endregion
    }

    static void aggregate(CdcCache.Builder builder) {
        // region aggregate
        builder.view(View.aggregate("card_revenue", "shop.payments")
                .where(row -> "card".equals(row.toMap().get("method")))
                .groupBy("store_id")
                .count("n")
                .sum("amount", "total")
                .as(Revenue.class));
        // endregion
    }

    static void nested(CdcCache.Builder builder) {
        // region nested
        View.Nested lines = View.nested("shop.order_lines")
                .lookup("product", View.nested("shop.products").columns("name"), "product_id");
        builder.view(View.document("customer_pages", "shop.customers")
                .children("orders", View.nested("shop.orders").children("lines", lines, "order_id"), "customer_id"));
        // endregion
    }

    static void exact(StreamStage<ChangeRecord> payments) {
        // region exact
        payments.apply(CdcTransforms.exactChanges())
                .flatMap(change -> Traversers.traverseStream(
                        Stream.concat(signed(change.oldValue(), -1), signed(change.newValue(), 1))))
                .groupingKey(Payment::storeId)
                .rollingAggregate(AggregateOperations.summingLong(Payment::cents))
                .writeTo(Sinks.map("cents_by_store"));
        // endregion
    }

    // region signed
    static Stream<Payment> signed(@Nullable RecordPart row, int sign) {
        return Stream.ofNullable(row)
                .map(part -> part.toObject(Payment.class))
                .map(payment -> new Payment(payment.storeId(), sign * payment.cents()));
    }
    // endregion
}
