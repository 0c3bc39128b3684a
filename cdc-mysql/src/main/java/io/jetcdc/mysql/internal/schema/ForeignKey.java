package io.jetcdc.mysql.internal.schema;

import io.jetcdc.internal.model.row.TableId;
import java.util.List;

/** A foreign key that changes its table's rows when the parent's change. Other foreign keys are of no concern. */
public record ForeignKey(
        List<String> columns, TableId parent, List<String> parentColumns, Action onDelete, Action onUpdate) {
    /** What happens to a child row. Stored formats use the names. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    public ForeignKey to(TableId newParent) {
        return new ForeignKey(columns, newParent, parentColumns, onDelete, onUpdate);
    }
}
