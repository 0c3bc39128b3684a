package io.jetcdc.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.ddl.LoggedStatement;
import io.jetcdc.mysql.internal.ddl.SqlMode;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.position.PositionCodec;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.value.Charsets;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damaged input gives a {@link CdcException} and nothing else. The seeds are binlog files that MySQL 8.4 and MariaDB 11.4
 * wrote without checksums, which would refuse the damage before any decoder saw it.
 */
class DecodersTest {
    private static final List<String> SEEDS =
            List.of("/binlogs/mysql.bin", "/binlogs/mariadb.bin", "/golden/mysql-position-v1.bin");
    private static final TableFilter ALL = new TableFilter(NameFilter.ALL, NameFilter.ALL, NameFilter.ALL);
    private static final Charsets CHARSETS = new Charsets(sql -> Collections.nCopies(256, "?"));
    private static final int BINLOG_MAGIC = 0xFE;

    static Stream<Arguments> seeds() {
        return SEEDS.stream().map(name -> Arguments.of((Object) read(name)));
    }

    @Tag("fuzz")
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "60s")
    void anyBytesAreDecodedOrRefused(byte[] bytes) {
        isRefused(bytes == null ? new byte[0] : bytes);
    }

    @Test
    void seedsAreDecoded() {
        assertThat(new Log(read(SEEDS.get(0))).decode()).isEqualTo(4);
        assertThat(new Log(read(SEEDS.get(1))).decode()).isEqualTo(4);
    }

    @Test
    void gtidsOfTheOtherProductAreRefused() {
        Log log = new Log(read("/binlogs/mariadb.bin"));
        log.gtids = Gtids.parse("", false);
        assertThatThrownBy(log::decode).hasMessageContaining("mixes MySQL's and MariaDB's GTIDs");
    }

    @Test
    void randomDamageIsDecodedOrRefused() {
        Random random = new Random(Long.getLong("jetcdc.seed", 1));
        List<byte[]> seeds = SEEDS.stream().map(DecodersTest::read).toList();
        int refused = 0;
        for (int round = 0; round < 6_000; round++) {
            byte[] bytes = seeds.get(round % seeds.size()).clone();
            for (int n = random.nextInt(4); n >= 0; n--) {
                bytes[random.nextInt(bytes.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
            }
            refused += isRefused(bytes) ? 1 : 0;
        }
        assertThat(refused).isBetween(1_000, 5_999);
    }

    private static boolean isRefused(byte[] bytes) {
        try {
            if (new Bytes(bytes).peek() == BINLOG_MAGIC) {
                new Log(bytes).decode();
            } else {
                PositionCodec.decode(bytes);
            }
            return false;
        } catch (CdcException expected) {
            return true;
        }
    }

    private static byte[] read(String resource) {
        try (InputStream in = DecodersTest.class.getResourceAsStream(resource)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Takes a binlog file through every decoder, with no server to ask. */
    private static final class Log implements EventSource {
        private final Bytes file;
        private MySqlCatalog catalog = new MySqlCatalog(Map.of("shop", "utf8mb4"), Map.of());
        private Gtids gtids;
        private Payload payload;
        private RowDecoder decoder;
        private boolean mariaDb;
        private int rows;

        Log(byte[] bytes) {
            file = new Bytes(bytes);
            file.skip((int) LogFile.START);
        }

        int decode() {
            try (LogCursor cursor =
                    new LogCursor(this, "1", new Point(new LogFile("1", "binlog.1", 0), 4, gtids), file -> true)) {
                for (Event event = cursor.next(); event != null; event = cursor.next()) {
                    mariaDb |= event.type() == Event.MARIADB_GTID;
                    Scope scope = new Scope(ALL, false, mariaDb, null);
                    Query query = cursor.query();
                    if (query != null) {
                        String sql = query.sql().utf8(query.sql().remaining());
                        LoggedStatement statement =
                                new LoggedStatement(sql, query.database(), new SqlMode(query.sqlMode()), "latin1");
                        catalog = Interpreter.run(statement, catalog, scope).catalog();
                    } else if (event.type() == Event.TABLE_MAP) {
                        map(event.body(), scope);
                    } else if (event.holdsRows() && decoder != null) {
                        decoder.decode(event, (before, after) -> rows++);
                    }
                }
            }
            return rows;
        }

        private void map(Bytes body, Scope scope) {
            TableId id = TableMap.table(body, scope);
            TableMap map = new TableMap(body);
            TableDef table = mariaDb
                    ? catalog.tables().getOrDefault(id, TableDef.SEQUENCE)
                    : new TableDef(
                            map.columns(n -> n == 63 ? "binary" : n == 255 ? "utf8mb4" : "sjis", CHARSETS),
                            map.key(),
                            "",
                            false,
                            "");
            List<ColumnDef> columns = table.columns();
            if (columns.size() != map.types().size()
                    || !IntStream.range(0, columns.size())
                            .allMatch(i -> map.types().get(i).fits(columns.get(i)))) {
                throw new CdcException("The table map does not fit");
            }
            decoder = new RowDecoder(table.schema(id, ALL), table, map.types(), CHARSETS);
        }

        @Override
        public Event next() {
            Event inner = payload == null ? null : payload.next();
            if (inner != null || file.remaining() == 0) {
                return inner;
            }
            close();
            Event event =
                    Event.parse(file.slice(file.bounded(Event.parse(file.fork()).size())));
            if (event.type() == Event.PAYLOAD) {
                Bytes body = event.body();
                payload = new Payload(body, new InputStream() {
                    @Override
                    public int read() {
                        return body.remaining() > 0 ? body.u8() : -1;
                    }
                });
            }
            return event;
        }

        @Override
        public boolean ready(int millis) {
            return true;
        }

        @Override
        public void close() {
            if (payload != null) {
                payload.close();
                payload = null;
            }
        }
    }
}
