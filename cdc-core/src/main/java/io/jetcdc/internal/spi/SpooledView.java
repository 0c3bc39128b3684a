package io.jetcdc.internal.spi;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table with no key order, taken off the server at full speed. Such a table cannot be read on from a key,
 * so this is the only way to free its lock from the pace of the pipeline. What exceeds 4 MB waits in a temporary file.
 */
public final class SpooledView<P> implements TableView<P> {
    private static final long MAX_HEAP_BYTES = 4 << 20;

    private final TableSchema schema;
    private final ViewPoint<P> point;
    private final List<@Nullable Object[]> first = new ArrayList<>();
    private @Nullable Spool file;
    private long heapBytes;
    private long rowsInFile;

    private SpooledView(TableSchema schema, ViewPoint<P> point) {
        this.schema = schema;
        this.point = point;
    }

    /** Reads a view whole and closes it, running {@code meanwhile} for each row. */
    public static <P> TableView<P> of(TableView<P> view, Runnable meanwhile) {
        if (view instanceof SpooledView) {
            return view;
        }
        try (view) {
            SpooledView<P> spool = new SpooledView<>(view.schema(), view.point());
            try {
                view.read(null, null, Integer.MAX_VALUE, row -> {
                    spool.add(row);
                    meanwhile.run();
                });
                return spool;
            } catch (RuntimeException e) {
                spool.close();
                throw e;
            }
        }
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public ViewPoint<P> point() {
        return point;
    }

    @Override
    public @Nullable String keyOrder() {
        return null;
    }

    @Override
    public @Nullable Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n) {
        throw new IllegalStateException("The rows have no order");
    }

    @Override
    public void read(
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int limit,
            Consumer<@Nullable Object[]> rows) {
        first.forEach(rows);
        if (file == null) {
            return;
        }
        try {
            DataInput in = file.in();
            for (long left = rowsInFile; left > 0; left--) {
                @Nullable Object[] row = new Object[schema.columns().size()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = ValueCodec.read(in);
                }
                rows.accept(row);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private void add(@Nullable Object[] row) {
        if (heapBytes < MAX_HEAP_BYTES) {
            heapBytes += Rows.heapBytes(row);
            first.add(row);
            return;
        }
        try {
            if (file == null) {
                file = new Spool();
            }
            for (Object value : row) {
                ValueCodec.write(file.out(), value);
            }
            rowsInFile++;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private CdcException failed(IOException cause) {
        return new CdcException(
                CdcException.Kind.DATA,
                "The rows of " + schema.id() + ", which has no key to read it by, cannot be held in a temporary file: "
                        + cause + ".",
                "make room in java.io.tmpdir on the member, or add a primary key.",
                cause);
    }
}
