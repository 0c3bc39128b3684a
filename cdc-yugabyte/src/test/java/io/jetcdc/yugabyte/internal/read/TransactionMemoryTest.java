package io.jetcdc.yugabyte.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionMemoryTest {
    private final TupleLayout layout = new TupleLayout(
            new TableColumns(
                    "x",
                    new TableId("d", "s", "t"),
                    0,
                    List.of(new TableColumns.Attribute("id", 23, true), new TableColumns.Attribute("a", 23, false))),
            new TableFilter(NameFilter.ALL, NameFilter.ALL, NameFilter.ALL));
    // Room for two rows, and for the keys of three more.
    private final TransactionMemory memory = new TransactionMemory(RecordType.OLD_AND_NEW, 250, 3);

    @Test
    void rowThatNoLongerFitsIsKnownToBeTouched() {
        remember(1, 2, 3, 4);
        assertThat(earlier(4)).containsExactly(4, 40);
        assertThat(earlier(1)).containsExactly(1, Absent.VALUE);
        assertThat(earlier(9)).isNull();
    }

    @Test
    void beyondTheLimitOfKeysEveryRowIsInDoubtUntilTheNextTransaction() {
        remember(1, 2, 3, 4, 5, 6);
        assertThat(earlier(9)).containsExactly(9, Absent.VALUE);
        memory.clear();
        assertThat(earlier(1)).isNull();
    }

    private void remember(int... ids) {
        for (int id : ids) {
            Object[] row = {id, id * 10};
            memory.remember(TransactionMemory.keyOf(layout, row), layout, row);
        }
    }

    private Object[] earlier(int id) {
        Object[] row = {id, 0};
        return memory.earlier(TransactionMemory.keyOf(layout, row), layout, row);
    }
}
