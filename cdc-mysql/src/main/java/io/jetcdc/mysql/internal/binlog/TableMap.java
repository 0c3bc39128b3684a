package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.value.Charsets;
import io.jetcdc.mysql.internal.value.WireType;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The event that tells, before a statement's rows, which table they belong to and how they are laid out. */
final class TableMap {
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSETS = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int LABEL_DEFAULT_CHARSET = 10;
    private static final int LABEL_COLUMN_CHARSETS = 11;

    private final List<WireType> types = new ArrayList<>();
    /** Optional fields by type; {@code binlog_row_metadata} decides how many there are. */
    private final Map<Integer, Bytes> fields = new HashMap<>();

    /** Reads the layout, which follows the {@linkplain #table name}. */
    TableMap(Bytes in) {
        Bytes codes = in.slice(in.length());
        Bytes metadata = in.slice(in.length());
        while (codes.remaining() > 0) {
            types.add(WireType.read(codes.u8(), metadata));
        }
        in.skip((types.size() + 7) / 8);
        while (in.remaining() > 0) {
            fields.put(in.u8(), in.slice(in.length()));
        }
    }

    /** Reads the table's name from the start of the event. */
    static TableId table(Bytes in, Scope scope) {
        in.skip(8);
        String database = in.utf8(in.u8());
        in.skip(1);
        String table = in.utf8(in.u8());
        in.skip(1);
        return scope.id(database, table);
    }

    List<WireType> types() {
        return types;
    }

    /** Returns the column names, or nothing unless the metadata is full. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        for (Bytes in = field(NAMES); in.remaining() > 0; ) {
            names.add(in.utf8(in.length()));
        }
        return names;
    }

    /**
     * Returns the columns as far as MySQL's metadata tells them: always their signs and the character sets of strings,
     * and if it is full their names and labels too. Returns nothing for a map without metadata.
     */
    List<ColumnDef> columns(IntFunction<String> charsetOf, Charsets charsets) {
        List<ColumnDef> columns = new ArrayList<>();
        List<String> names = names();
        Bytes signs = field(SIGNEDNESS);
        IntFunction<String> textCharset = charsets(DEFAULT_CHARSET, COLUMN_CHARSETS, charsetOf);
        IntFunction<String> labelCharset = charsets(LABEL_DEFAULT_CHARSET, LABEL_COLUMN_CHARSETS, charsetOf);
        Bytes enums = field(ENUM_LABELS);
        Bytes sets = field(SET_LABELS);
        int numbers = 0;
        int signByte = 0;
        int texts = 0;
        int labelled = 0;
        for (int i = 0; i < types.size() && !fields.isEmpty(); i++) {
            WireType type = types.get(i);
            Kind kind = type.kind();
            boolean unsigned = false;
            String charset = "";
            List<String> labels = new ArrayList<>();
            if (kind.compareTo(Kind.DOUBLE) <= 0 || kind == Kind.YEAR) {
                signByte = numbers % 8 == 0 ? signs.u8() : signByte;
                unsigned = (signByte & 0x80 >> numbers++ % 8) != 0 && kind.isInteger();
            } else if (kind.isString()) {
                charset = textCharset.apply(texts++);
            } else if (kind == Kind.VECTOR) {
                texts++;
            } else if (kind.hasCharset() && !names.isEmpty()) {
                charset = labelCharset.apply(labelled++);
                Bytes in = kind == Kind.ENUM ? enums : sets;
                for (int n = in.length(); n > 0; n--) {
                    labels.add(charsets.decoder(charset).read(in, in.length()));
                }
            }
            int size = switch (kind) {
                case CHAR, VARCHAR -> type.size() / ColumnDef.width(charset);
                case DECIMAL, BIT -> type.size();
                case TEXT -> Math.min(4, type.lengthBytes());
                default -> 0;
            };
            String name = i < names.size() ? names.get(i) : "";
            columns.add(new ColumnDef(name, kind, unsigned, size, type.scale(), charset, List.copyOf(labels)));
        }
        return columns;
    }

    /** Returns the names of the primary key's columns, given full metadata. */
    List<String> key() {
        List<String> names = names();
        List<String> key = new ArrayList<>();
        boolean prefixes = fields.containsKey(KEY_WITH_PREFIXES);
        for (Bytes in = field(prefixes ? KEY_WITH_PREFIXES : KEY); in.remaining() > 0; ) {
            long index = in.packed();
            if (index < 0 || index >= names.size()) {
                throw Bytes.damaged("a key column that the table does not have");
            }
            key.add(names.get((int) index));
            if (prefixes) {
                in.packed();
            }
        }
        return key;
    }

    /** Collations come as a default with exceptions, or one for each column, whichever is shorter. */
    private IntFunction<String> charsets(int withDefault, int perColumn, IntFunction<String> charsetOf) {
        Map<Long, Long> collations = new HashMap<>();
        Bytes exceptions = field(withDefault);
        long common = exceptions.remaining() > 0 ? exceptions.packed() : 0;
        while (exceptions.remaining() > 0) {
            collations.put(exceptions.packed(), exceptions.packed());
        }
        for (Bytes each = field(perColumn); each.remaining() > 0; ) {
            collations.put((long) collations.size(), each.packed());
        }
        return index ->
                charsetOf.apply(collations.getOrDefault((long) index, common).intValue());
    }

    private Bytes field(int type) {
        Bytes field = fields.get(type);
        return field == null ? new Bytes(new byte[0]) : field.fork();
    }
}
