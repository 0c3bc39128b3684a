package io.jetcdc.kafka.internal.format;

import io.jetcdc.Operation;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the decoders of all formats share. */
public final class Envelope {
    /** Starts the name under which a value of the old row is listed as exact. */
    public static final String BEFORE = "before.";

    public static final String AFTER = "after.";

    private Envelope() {}

    /** Puts the values that the format could not hold in their place; a null cell is one that was not sent. */
    public static void restoreExact(
            TableSchema schema, String side, @Nullable Object @Nullable [] row, Map<String, @Nullable Cell> exact) {
        for (int i = 0; row != null && !exact.isEmpty() && i < row.length; i++) {
            String name = side + schema.columns().get(i).name();
            if (exact.containsKey(name)) {
                Cell cell = exact.get(name);
                row[i] = cell == null ? Absent.VALUE : cell.as(schema.columns().get(i));
            }
        }
    }

    /** Returns the record, if it has the rows that its operation needs. */
    public static RowChange checked(RowChange change) {
        Operation operation = change.operation();
        boolean whole = switch (operation) {
            case SYNC, INSERT, UPDATE -> change.after() != null;
            case DELETE -> change.before() != null && change.after() == null;
            case UNSPECIFIED -> true;
            default -> change.row() == null;
        };
        if (!whole) {
            throw new ParsingException("its rows do not fit the operation " + operation);
        }
        return change;
    }

    public static void checkVersion(String found, int known) {
        if (!found.equals(Integer.toString(known))) {
            throw new ParsingException("it has version " + found + " of its format, and this release reads version "
                    + known + ". Use a newer release of Jet CDC");
        }
    }
}
