package io.jetcdc.mysql.internal.schema;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What decoding needs to know of a column.
 *
 * @param size the digits of a decimal, the bits of a BIT, the characters of a CHAR or VARCHAR, the bytes of a TEXT's
 *     length (1 to 4), or else 0
 * @param scale the fractional digits of a decimal or a time, or else 0
 * @param charset {@link #BINARY} for bytes; empty for a type that has none, or while the table's default is awaited
 * @param labels the members of an ENUM or SET
 */
public record ColumnDef(
        String name,
        Kind kind,
        boolean unsigned,
        int size,
        int scale,
        String charset,
        List<String> labels,
        Traits traits) {
    public static final String BINARY = "binary";

    private static final List<String> TEXT_SIZES = List.of("tiny", "", "medium", "long");

    /**
     * What does not bear on decoding.
     *
     * @param expression the words of a generated column's expression, or empty
     * @param excludedAs the whole name under which the exclude list once matched it, or empty
     */
    public record Traits(boolean notNull, boolean autoIncrement, String expression, String excludedAs) {
        public static final Traits NONE = new Traits(false, false, "", "");
    }

    public ColumnDef(
            String name, Kind kind, boolean unsigned, int size, int scale, String charset, List<String> labels) {
        this(name, kind, unsigned, size, scale, charset, labels, Traits.NONE);
    }

    /** Returns the one name of a character set that servers know by two. */
    public static String charsetNamed(String name) {
        return name.equals("utf8") ? "utf8mb3" : name;
    }

    /** Returns the most bytes that a character takes. */
    public static int width(String charset) {
        return switch (charset) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "ucs2", "big5", "gbk", "gb2312", "euckr", "sjis", "cp932" -> 2;
            default -> 1;
        };
    }

    public ColumnDef withName(String newName) {
        return new ColumnDef(newName, kind, unsigned, size, scale, charset, labels, traits);
    }

    public ColumnDef withCharset(String newCharset) {
        return new ColumnDef(name, kind, unsigned, size, scale, newCharset, labels, traits);
    }

    public ColumnDef withLabels(List<String> newLabels) {
        return new ColumnDef(name, kind, unsigned, size, scale, charset, List.copyOf(newLabels), traits);
    }

    public ColumnDef withSize(int newSize) {
        return new ColumnDef(name, kind, unsigned, newSize, scale, charset, labels, traits);
    }

    public ColumnDef withTraits(Traits newTraits) {
        return new ColumnDef(name, kind, unsigned, size, scale, charset, labels, newTraits);
    }

    public ColumnDef excludedAs(String wholeName) {
        return withTraits(new Traits(traits.notNull, traits.autoIncrement, traits.expression, wholeName));
    }

    public boolean isGenerated() {
        return !traits.expression.isEmpty();
    }

    /** Tells whether a label may not be the real one: the server shows a character above U+FFFF as a question mark. */
    public boolean isInDoubt(String label) {
        return width(charset) == 4 && label.indexOf('?') >= 0;
    }

    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    public boolean isBinary() {
        return charset.equals(BINARY);
    }

    /** Tells whether converting a column to this definition leaves each of its values as it was. */
    public boolean holdsValuesOf(ColumnDef old) {
        if ((traits.notNull && !old.traits.notNull)
                || (traits.autoIncrement && !old.traits.autoIncrement)
                || (isGenerated() && !traits.expression.equals(old.traits.expression))) {
            return false;
        } else if (kind.isInteger() && old.kind.isInteger()) {
            int wider = kind.compareTo(old.kind);
            return unsigned == old.unsigned ? wider >= 0 : old.unsigned && wider > 0;
        } else if (!charset.equals(old.charset) && (old.isBinary() || !charset.equals("utf8mb4"))) {
            return false;
        } else if (valueType() != old.valueType()) {
            return false;
        } else if (kind != old.kind || (kind == Kind.TEXT && !charset.equals(old.charset))) {
            return kind.isString()
                    && old.kind.isString()
                    && kind != Kind.CHAR
                    && fewestCharacters() >= old.mostCharacters();
        }
        return switch (kind) {
            case ENUM -> labels.containsAll(old.labels);
            case SET -> labels.stream().filter(old.labels::contains).toList().equals(old.labels);
            case CHAR -> isBinary() ? size == old.size : size >= old.size;
            case DECIMAL -> scale == old.scale && size >= old.size;

            default -> size >= old.size && scale >= old.scale;
        };
    }

    /** Returns how many characters a string is sure to have room for. */
    private long fewestCharacters() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR ? size : ((1L << 8 * size) - 1) / width(charset);
    }

    private long mostCharacters() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR ? size : (1L << 8 * size) - 1;
    }

    public ValueType valueType() {
        return switch (kind) {
            case TINYINT, SMALLINT, MEDIUMINT, YEAR -> ValueType.INT;
            case INT -> unsigned ? ValueType.LONG : ValueType.INT;
            case BIGINT -> unsigned ? ValueType.BIG_INTEGER : ValueType.LONG;
            case DECIMAL -> ValueType.DECIMAL;
            case FLOAT -> ValueType.FLOAT;
            case DOUBLE -> ValueType.DOUBLE;
            case BIT -> size == 1 ? ValueType.BOOLEAN : size < 64 ? ValueType.LONG : ValueType.BIG_INTEGER;
            case DATE -> ValueType.DATE;
            case TIME -> ValueType.DURATION;
            case DATETIME -> ValueType.DATE_TIME;
            case TIMESTAMP -> ValueType.INSTANT;
            case CHAR, VARCHAR, TEXT -> isBinary() ? ValueType.BYTES : ValueType.STRING;
            case ENUM, SET, INET4, INET6 -> ValueType.STRING;
            case JSON, JSON_TEXT -> ValueType.JSON;
            case GEOMETRY, VECTOR, HIDDEN -> ValueType.BYTES;
            case UUID -> ValueType.UUID;
        };
    }

    public String sqlType() {
        String plain = kind.name().toLowerCase(Locale.ROOT);
        String type = switch (kind) {
            case DECIMAL -> plain + "(" + size + "," + scale + ")";
            case BIT -> plain + "(" + size + ")";
            case TIME, DATETIME, TIMESTAMP -> scale == 0 ? plain : plain + "(" + scale + ")";
            case CHAR, VARCHAR -> (isBinary() ? plain.replace("char", BINARY) : plain) + "(" + size + ")";
            case TEXT -> TEXT_SIZES.get(size - 1) + (isBinary() ? "blob" : plain);
            case ENUM, SET ->
                labels.stream()
                        .map(label -> "'" + label.replace("'", "''") + "'")
                        .collect(Collectors.joining(",", plain + "(", ")"));
            case JSON_TEXT -> "json";
            default -> plain;
        };
        return unsigned ? type + " unsigned" : type;
    }

    Column toColumn() {
        boolean decimal = kind == Kind.DECIMAL;
        boolean scaled = decimal || kind == Kind.TIME || kind == Kind.DATETIME || kind == Kind.TIMESTAMP;
        return new Column(name, valueType(), false, sqlType(), decimal ? size : -1, scaled ? scale : -1);
    }
}
