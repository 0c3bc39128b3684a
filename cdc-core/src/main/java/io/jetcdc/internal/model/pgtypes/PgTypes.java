package io.jetcdc.internal.model.pgtypes;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in types, whose OIDs are the same on every server. */
public final class PgTypes {
    private static final int BOX = 603;
    private static final int BPCHAR = 1042;
    private static final int VARCHAR = 1043;
    private static final int BIT = 1560;
    private static final int VARBIT = 1562;
    // Some modifiers include the size of a value's length word.
    private static final int HEADER = 4;

    private static final Map<Integer, PgType> SCALARS = new HashMap<>();
    private static final Map<Integer, Integer> ELEMENTS = new HashMap<>();

    static {
        add(16, 1000, "boolean", Scalar.BOOLEAN);
        add(17, 1001, "bytea", Scalar.BYTEA);
        add(18, 1002, "\"char\"", Scalar.TEXT);
        add(19, 1003, "name", Scalar.TEXT);
        add(20, 1016, "bigint", Scalar.LONG);
        add(21, 1005, "smallint", Scalar.INT);
        add(23, 1007, "integer", Scalar.INT);
        add(25, 1009, "text", Scalar.TEXT);
        add(26, 1028, "oid", Scalar.LONG);
        add(114, 199, "json", Scalar.JSON);
        add(142, 143, "xml", Scalar.TEXT);
        add(600, 1017, "point", Scalar.TEXT);
        add(601, 1018, "lseg", Scalar.TEXT);
        add(602, 1019, "path", Scalar.TEXT);
        add(BOX, 1020, "box", Scalar.TEXT);
        add(604, 1027, "polygon", Scalar.TEXT);
        add(628, 629, "line", Scalar.TEXT);
        add(650, 651, "cidr", Scalar.TEXT);
        add(700, 1021, "real", Scalar.FLOAT);
        add(701, 1022, "double precision", Scalar.DOUBLE);
        add(718, 719, "circle", Scalar.TEXT);
        add(774, 775, "macaddr8", Scalar.TEXT);
        add(790, 791, "money", Scalar.MONEY);
        add(829, 1040, "macaddr", Scalar.TEXT);
        add(869, 1041, "inet", Scalar.TEXT);
        add(BPCHAR, 1014, "character", Scalar.TEXT);
        add(VARCHAR, 1015, "character varying", Scalar.TEXT);
        add(1082, 1182, "date", Scalar.DATE);
        add(1083, 1183, "time", Scalar.TIME);
        add(1114, 1115, "timestamp", Scalar.TIMESTAMP);
        add(1184, 1185, "timestamptz", Scalar.TIMESTAMPTZ);
        add(1186, 1187, "interval", Scalar.TEXT);
        add(1266, 1270, "timetz", Scalar.TIMETZ);
        add(BIT, 1561, "bit", Scalar.TEXT);
        add(VARBIT, 1563, "bit varying", Scalar.TEXT);
        add(1700, 1231, "numeric", Scalar.NUMERIC);
        add(2950, 2951, "uuid", Scalar.UUID);
        add(3220, 3221, "pg_lsn", Scalar.TEXT);
        add(3614, 3643, "tsvector", Scalar.TEXT);
        add(3615, 3645, "tsquery", Scalar.TEXT);
        add(3802, 3807, "jsonb", Scalar.JSON);
        add(3904, 3905, "int4range", Scalar.TEXT);
        add(3906, 3907, "numrange", Scalar.TEXT);
        add(3908, 3909, "tsrange", Scalar.TEXT);
        add(3910, 3911, "tstzrange", Scalar.TEXT);
        add(3912, 3913, "daterange", Scalar.TEXT);
        add(3926, 3927, "int8range", Scalar.TEXT);
    }

    private PgTypes() {}

    /** Returns the type with an OID and a modifier ({@code atttypmod}, or -1); any other type is left as text. */
    public static PgType of(int oid, int modifier) {
        PgType type = builtIn(oid, modifier);
        return type == null ? PgType.text("type " + Integer.toUnsignedString(oid)) : type;
    }

    /** Returns a common built-in type or an array of one, or null if only the server's catalog can tell. */
    public static @Nullable PgType builtIn(int oid, int modifier) {
        Integer element = ELEMENTS.get(oid);
        if (element != null) {
            return of(element, modifier).array(element == BOX ? ';' : ',');
        }
        PgType type = SCALARS.get(oid);
        if (type == null || modifier < 0) {
            return type;
        }
        String name = type.name();
        return switch (type.valueType()) {
            case DECIMAL -> numeric(modifier - HEADER);
            case TIME -> new PgType(sized(name, modifier), Scalar.TIME, -1, modifier);
            case OFFSET_TIME -> new PgType(sized(name, modifier), Scalar.TIMETZ, -1, modifier);
            case DATE_TIME -> new PgType(sized(name, modifier), Scalar.TIMESTAMP, -1, modifier);
            case INSTANT -> new PgType(sized(name, modifier), Scalar.TIMESTAMPTZ, -1, modifier);
            default ->
                switch (oid) {
                    case BPCHAR, VARCHAR -> type.named(sized(name, modifier - HEADER));
                    case BIT, VARBIT -> type.named(sized(name, modifier));
                    default -> type;
                };
        };
    }

    private static PgType numeric(int modifier) {
        int precision = modifier >>> 16;
        // The scale has 11 bits and a sign.
        int scale = ((modifier & 0x7ff) ^ 1024) - 1024;
        return new PgType("numeric(" + precision + "," + scale + ")", Scalar.NUMERIC, precision, scale);
    }

    private static String sized(String name, int size) {
        return name + "(" + size + ")";
    }

    private static void add(int oid, int arrayOid, String name, Scalar scalar) {
        boolean money = scalar == Scalar.MONEY;
        SCALARS.put(oid, new PgType(name, scalar, money ? 19 : -1, money ? 2 : -1));
        ELEMENTS.put(arrayOid, oid);
    }
}
