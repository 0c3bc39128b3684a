package io.jetcdc.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.capture.ChunkCursor;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.sink.verify.TableReader;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.options.SourceOptions;
import io.jetcdc.internal.spi.options.SqlOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TableReaderTest {
    private final MemoryServer server = new MemoryServer(new Random(1), 0, 1, false);

    @Test
    void readsEachRowOnceThoughTheConnectionIsLostAfterEveryOne() {
        SqlOptions options = new SqlOptions(new SourceOptions("test", "database"), 1);
        options.host = "test";
        options.user = "";
        options.password = new Login.Fixed("");
        MemoryDialect dialect = new MemoryDialect(server, () -> {}, () -> {
            throw new ConnectionLostException("Cut.", null);
        });
        List<Object[]> rows = new ArrayList<>();

        try (TableReader reader = new TableReader(new SqlCapture<>(options.settings(), dialect));
                TableView<?> view = reader.open(server.schema("a").id())) {
            ChunkCursor cursor = new ChunkCursor(view, null, null);
            for (boolean more = true; more; ) {
                int before = rows.size();
                more = cursor.read(2, rows::add);
                assertThat(rows.size() - before).isLessThanOrEqualTo(2);
            }
        }

        assertThat(rows)
                .hasSizeGreaterThan(2)
                .containsExactlyElementsOf(server.tables().get("a").values());
    }
}
