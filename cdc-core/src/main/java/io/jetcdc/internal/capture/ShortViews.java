package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table through one loose view after another, for long work that needs no single moment. So DDL waits a second at most. */
public final class ShortViews<P> implements TableView<P> {
    static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** One query skips no more keys than a server walks in a fraction of a second. */
    private static final long MAX_SKIPPED = 250_000;

    private final Supplier<@Nullable TableView<P>> opener;
    private final TableSchema schema;
    private final @Nullable String keyOrder;
    private TableView<P> view;
    private long openedAt = System.nanoTime();

    private ShortViews(Supplier<@Nullable TableView<P>> opener, TableView<P> view) {
        this.opener = opener;
        this.view = view;
        this.schema = view.schema();
        this.keyOrder = view.keyOrder();
    }

    /** Returns null if the table does not exist. */
    public static <P> @Nullable TableView<P> open(Database<P> database, TableId table, @Nullable P known) {
        TableView<P> first = database.openLooseView(table, known);
        return first == null ? null : new ShortViews<>(() -> database.openLooseView(table, known), first);
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public ViewPoint<P> point() {
        return view.point();
    }

    @Override
    public @Nullable String keyOrder() {
        return keyOrder;
    }

    @Override
    public @Nullable Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n) {
        @Nullable Object[] key = current().nthKey(after, Math.min(n, MAX_SKIPPED));
        for (long left = n - MAX_SKIPPED; left > 0 && key != null; left -= MAX_SKIPPED) {
            key = current().nthKey(key, Math.min(left, MAX_SKIPPED));
        }
        return key;
    }

    @Override
    public void read(
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int limit,
            Consumer<@Nullable Object[]> rows) {
        current().read(after, upTo, limit, rows);
    }

    @Override
    public void close() {
        view.close();
    }

    private TableView<P> current() {
        if (System.nanoTime() - openedAt > MAX_AGE_NANOS) {
            view.close();
            TableView<P> next = opener.get();
            view = next == null ? view : next;
            openedAt = System.nanoTime();
            if (next == null || !next.schema().equals(schema) || !Objects.equals(next.keyOrder(), keyOrder)) {
                throw new ConnectionLostException("The table " + schema.id() + " was altered while it was read.", null);
            }
        }
        return view;
    }
}
