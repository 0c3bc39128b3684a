package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SourceStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices text keys that arrive empty. The server stores a key of a collation other than C behind its sort key, and
 * sends it as an empty string. No schema shows the collation, so the sign is that two rows have one key.
 */
final class BlankKeys {

    private static final int MAX_KEYS = 10_000;

    private final CaptureContext<?> context;
    private final Set<String> inSnapshot = new HashSet<>();
    private final Map<String, ByteString> storedKeys = new HashMap<>();

    BlankKeys(CaptureContext<?> context) {
        this.context = context;
    }

    void snapshotRow(TupleLayout layout, @Nullable Object[] row) {
        if (inSnapshot.size() < MAX_KEYS && hasBlank(layout.schema(), row)) {
            if (!inSnapshot.add(TransactionMemory.keyOf(layout, row))) {
                throw shared(layout);
            }
            if (Arrays.stream(layout.schema().keyOf(row)).allMatch(""::equals)) {
                requireOnlyHere(layout);
            }
        }
    }

    /** Takes the row's key as the server stores it, which only changes come with. */
    void change(TupleLayout layout, @Nullable Object[] row, ByteString storedKey) {
        if (storedKeys.size() < MAX_KEYS && !storedKey.isEmpty() && hasBlank(layout.schema(), row)) {
            ByteString earlier = storedKeys.putIfAbsent(TransactionMemory.keyOf(layout, row), storedKey);
            if (earlier != null && !earlier.equals(storedKey)) {
                throw shared(layout);
            }
        }
    }

    /** A small table may have one row for each processor. Each writes before it reads, so one sees the other. */
    private void requireOnlyHere(TupleLayout layout) {
        SourceStore store = context.store();
        String note = store.execution() + "/blank/" + layout.definition().id() + "/";
        store.put(note + context.processorIndex(), new byte[0]);
        for (int other = 0; other < context.processorCount(); other++) {
            if (other != context.processorIndex() && store.get(note + other) != null) {
                throw shared(layout);
            }
        }
    }

    private static boolean hasBlank(TableSchema schema, @Nullable Object[] row) {
        for (int n = 0; n < schema.keySize(); n++) {
            if ("".equals(row[schema.keyColumn(n)])) {
                return true;
            }
        }
        return false;
    }

    private static CdcException shared(TupleLayout layout) {
        TableId table = layout.definition().name();
        return new CdcException(
                CdcException.Kind.DATA,
                "YugabyteDB sent two rows of " + table + " with one key. It sends a text key as an"
                        + " empty string unless its collation is C.",
                "give the key's columns COLLATE \"C\", or leave the" + " table out with setTableExcludeList("
                        + NameFilter.javaLiteral(table.toString()) + ").");
    }
}
