package io.jetcdc.cache.internal.plan;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Collation;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Tells which texts the database finds equal. */
public interface TextComparison {
    /** Returns how a column is compared, or null if that cannot be done outside the database. */
    @Nullable
    Collation collationOf(TableId table, String column);

    /** Makes {@link #weightOf} quick for some texts. */
    void prepare(Collation collation, Collection<String> texts);

    /** Returns a text that is equal to another's exactly if the collation finds the two equal. */
    String weightOf(Collation collation, String text);
}
