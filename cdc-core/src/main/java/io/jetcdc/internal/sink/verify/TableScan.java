package io.jetcdc.internal.sink.verify;

import com.hazelcast.cluster.Address;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import io.jetcdc.CdcException;
import io.jetcdc.internal.capture.KeySplitter;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableView;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Splits a mirror's tables as the snapshot does, and gives the ranges to {@link RangeScanner}s. */
final class TableScan implements ProcessorMetaSupplier {
    private static final long serialVersionUID = 1L;

    private final VerificationSpec spec;
    private final EntryProjection<?> projection;
    private final List<Slice> slices = new ArrayList<>();

    @SuppressWarnings("ArrayRecordComponent") // Keys are never changed, and slices are not compared.
    record Slice(
            TableId table,
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo) implements Serializable {}

    TableScan(VerificationSpec spec, EntryProjection<?> projection) {
        this.spec = spec;
        this.projection = projection;
    }

    @Override
    public int preferredLocalParallelism() {
        return spec.capture().localParallelism();
    }

    @Override
    public void init(Context context) {
        try (TableReader database = new TableReader(spec.capture())) {
            for (TableId table : database.tables()) {
                if (spec.tables().keeps(table.toString())) {
                    split(database, table);
                }
            }
        }
        if (slices.isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "No captured table matches the tables to verify.",
                    "correct setTables.");
        }
    }

    @Override
    public Function<? super Address, ? extends ProcessorSupplier> get(List<Address> addresses) {
        ProcessorSupplier supplier = supplier(spec, List.copyOf(slices), projection);
        return address -> supplier;
    }

    private static ProcessorSupplier supplier(
            VerificationSpec spec, List<Slice> slices, EntryProjection<?> projection) {
        return ProcessorSupplier.of(() -> new RangeScanner(spec, slices, projection));
    }

    private void split(TableReader database, TableId table) {
        SqlSettings settings = spec.capture().settings();
        long rows = database.estimateRows(table);
        @Nullable Object[] after = null;
        try (TableView<?> view = database.open(table)) {
            if (view == null) {
                return;
            }
            KeySplitter.Split split =
                    KeySplitter.split(view, settings.snapshotConnections(), settings.chunkSize(), rows);
            for (@Nullable Object[] bound : split.bounds()) {
                slices.add(new Slice(table, after, bound));
                after = bound;
            }
        }
        slices.add(new Slice(table, after, null));
    }
}
