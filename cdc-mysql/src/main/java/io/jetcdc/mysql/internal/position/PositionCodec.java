package io.jetcdc.mysql.internal.position;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.schema.UniqueKey;
import io.jetcdc.mysql.internal.wire.Bytes;
import io.jetcdc.mysql.internal.wire.ClientMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stored form of a position. */
public final class PositionCodec {
    private static final int VERSION = 2;

    private PositionCodec() {}

    public static byte[] encode(BinlogPosition position) {
        ClientMessage out = new ClientMessage().number(VERSION, 1);
        text(out, position.point().text());
        out.number(position.point().file().created(), 8);
        Map<String, String> databases = new TreeMap<>(position.catalog().databases());
        out.number(databases.size(), 4);
        databases.forEach((name, charset) -> text(text(out, name), charset));
        tables(out, position.catalog().tables());
        out.number(position.pending().size(), 4);
        for (Pending pending : position.pending()) {
            tables(text(out, pending.from().text()), pending.tables());
            flag(out, pending.skipUntilThen());
        }
        Map<Long, String> requests = position.bindings().toMap();
        out.number(requests.size(), 4);
        requests.forEach((thread, request) -> text(out.number(thread, 8), request));
        return out.toBytes();
    }

    public static BinlogPosition decode(byte[] bytes) {
        if (bytes.length == 0 || bytes[0] < 1 || bytes[0] > VERSION) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved binlog position has a format that this release does not know.",
                    "run the release that saved it, or start the job without its saved state.");
        }
        try {
            return position(new Bytes(bytes, 1, bytes.length), bytes[0]);
        } catch (CdcException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved binlog position is damaged.",
                    "start the job without its saved state.",
                    e);
        }
    }

    private static BinlogPosition position(Bytes in, int version) {
        Point point = Point.parse(text(in));
        LogFile file = new LogFile(point.file().server(), point.file().name(), in.i64());
        Map<String, String> databases = new HashMap<>();
        for (int n = count(in); n > 0; n--) {
            databases.put(text(in), text(in));
        }
        MySqlCatalog catalog = new MySqlCatalog(databases, Map.of()).with(tables(in, version));
        List<Pending> pending = list(in, () -> new Pending(Point.parse(text(in)), tables(in, version), flag(in)));
        Bindings bindings = Bindings.NONE;
        for (int n = count(in); n > 0; n--) {
            bindings = bindings.with(in.i64(), text(in));
        }
        return new BinlogPosition(new Point(file, point.offset(), point.gtids()), catalog, pending, bindings);
    }

    private static void tables(ClientMessage out, Map<TableId, ? extends @Nullable TableDef> tables) {
        out.number(tables.size(), 4);
        tables.keySet().stream()
                .sorted(Comparator.comparing(TableId::database).thenComparing(TableId::table))
                .forEach(id -> {
                    TableDef table = tables.get(id);
                    flag(text(text(out, id.database()), id.table()), table != null);
                    if (table != null) {
                        table(out, table);
                    }
                });
    }

    private static Map<TableId, @Nullable TableDef> tables(Bytes in, int version) {
        Map<TableId, @Nullable TableDef> tables = new HashMap<>();
        for (int n = count(in); n > 0; n--) {
            tables.put(id(in), flag(in) ? table(in, version) : null);
        }
        return tables;
    }

    private static void table(ClientMessage out, TableDef table) {
        out.number(table.columns().size(), 4);
        for (ColumnDef column : table.columns()) {
            flag(text(text(out, column.name()), column.kind().name()), column.unsigned());
            out.number(column.size(), 4).number(column.scale(), 1);
            texts(text(out, column.charset()), column.labels());
            ColumnDef.Traits traits = column.traits();
            flag(out, traits.notNull());
            flag(out, traits.autoIncrement());
            text(text(out, traits.expression()), traits.excludedAs());
        }
        texts(out, table.key());
        flag(text(out, table.charset()), table.unique());
        text(out, table.problem());
        out.number(table.uniqueKeys().size(), 4);
        table.uniqueKeys().forEach(key -> texts(text(out, key.name()), key.columns()));
        out.number(table.foreignKeys().size(), 4);
        for (ForeignKey key : table.foreignKeys()) {
            texts(out, key.columns());
            texts(text(text(out, key.parent().database()), key.parent().table()), key.parentColumns());
            text(text(out, key.onDelete().name()), key.onUpdate().name());
        }
        text(text(out, table.engine()), table.origin().name());
    }

    /** What version 1 lacks comes from the server, since its definitions count as not confirmed. */
    private static TableDef table(Bytes in, int version) {
        List<ColumnDef> columns = list(
                in,
                () -> new ColumnDef(
                        text(in),
                        Kind.valueOf(text(in)),
                        flag(in),
                        in.i32(),
                        in.u8(),
                        text(in),
                        texts(in),
                        version == 1
                                ? ColumnDef.Traits.NONE
                                : new ColumnDef.Traits(flag(in), flag(in), text(in), text(in))));
        if (version == 1) {
            return new TableDef(columns, texts(in), text(in), flag(in), text(in));
        }
        return new TableDef(
                columns,
                texts(in),
                text(in),
                flag(in),
                text(in),
                list(in, () -> new UniqueKey(text(in), texts(in))),
                list(
                        in,
                        () -> new ForeignKey(
                                texts(in),
                                id(in),
                                texts(in),
                                ForeignKey.Action.valueOf(text(in)),
                                ForeignKey.Action.valueOf(text(in)))),
                text(in),
                TableDef.Origin.valueOf(text(in)));
    }

    private static TableId id(Bytes in) {
        String database = text(in);
        return new TableId(database, database, text(in));
    }

    private static void texts(ClientMessage out, List<String> texts) {
        out.number(texts.size(), 4);
        texts.forEach(text -> text(out, text));
    }

    private static List<String> texts(Bytes in) {
        return list(in, () -> text(in));
    }

    private static <T> List<T> list(Bytes in, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (int n = count(in); n > 0; n--) {
            list.add(element.get());
        }
        return List.copyOf(list);
    }

    private static ClientMessage text(ClientMessage out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return (bytes.length < 0xFB
                        ? out.number(bytes.length, 1)
                        : out.number(0xFE, 1).number(bytes.length, 8))
                .bytes(bytes);
    }

    private static String text(Bytes in) {
        return in.utf8(in.length());
    }

    private static void flag(ClientMessage out, boolean flag) {
        out.number(flag ? 1 : 0, 1);
    }

    private static boolean flag(Bytes in) {
        return in.u8() != 0;
    }

    private static int count(Bytes in) {
        return in.bounded(in.u32());
    }
}
