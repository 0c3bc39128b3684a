package io.jetcdc.internal.model.record;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions. The records before it add up to a state that the database has had, for all tables
 * but some. It travels as the position of a {@link Operation#COMMIT}, and does not cross members.
 *
 * @param unsettled the tables that are still being read, or that the log has yet to catch up with
 */
public record CommitPoint(Set<TableId> unsettled) {
    private static final TableSchema NO_TABLE = new TableSchema(new TableId("", "", ""), List.of());

    /** Returns the commit point that a record is, or null. */
    public static @Nullable CommitPoint of(RowChange record) {
        return record.provenance().position() instanceof CommitPoint point ? point : null;
    }

    public RowChange toRecord(String source, long time) {
        Provenance provenance = new Provenance(source, 0, null, this, null, null, null, null, 0);
        return RowChange.of(Operation.COMMIT, NO_TABLE, null, null, time, 0, provenance);
    }
}
