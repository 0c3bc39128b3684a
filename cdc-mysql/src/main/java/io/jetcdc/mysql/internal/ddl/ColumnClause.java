package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.Kind;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One column definition, as in CREATE TABLE or after ADD, CHANGE or MODIFY. */
final class ColumnClause {
    private static final int LONG_TEXT = 4;

    private final Tokens tokens;
    private final String name;
    private final CharsetClause charset = new CharsetClause();
    private final TableId table;
    /** Each gives a label for the column's character set, which only a hexadecimal one depends on. */
    private final List<UnaryOperator<String>> labels = new ArrayList<>();

    private final StringBuilder expression = new StringBuilder();
    private Kind kind;
    private int textSize;
    private int length = -1;
    private int scale = -1;
    private boolean unsigned;
    private boolean primary;
    private boolean unique;
    private boolean first;
    private @Nullable Boolean nullable;
    private boolean autoIncrement;
    private boolean hasDefault;
    private @Nullable ForeignKey reference;
    private @Nullable String after;

    ColumnClause(Tokens tokens, TableId table) {
        this.tokens = tokens;
        this.table = table;
        this.name = tokens.column();
        this.kind = type();
        arguments();
        while (!tokens.atItemEnd() && !tokens.at("PARTITION", "BY") && !tokens.at("REMOVE", "PARTITIONING")) {
            attribute();
        }
    }

    String name() {
        return name;
    }

    boolean isPrimary() {
        return primary;
    }

    boolean isUnique() {
        return unique;
    }

    boolean isFirst() {
        return first;
    }

    @Nullable
    String after() {
        return after;
    }

    @Nullable
    ForeignKey reference() {
        return reference;
    }

    /** Tells whether existing rows get anything but NULL when this column is added. */
    boolean fillsRows() {
        return hasDefault || autoIncrement || !expression.isEmpty() || primary || mayRefuseNull();
    }

    /** Tells whether values can change although {@link #define} shows no reason, as by rounding to FLOAT(5,2). */
    boolean mayConvert(ColumnDef old) {
        boolean approximate = kind == Kind.FLOAT || kind == Kind.DOUBLE;
        return (approximate && scale >= 0)
                || (unsigned && !kind.isInteger())
                || (mayRefuseNull() && !old.traits().notNull());
    }

    /** Under some settings a TIMESTAMP is NOT NULL unless it says otherwise. */
    private boolean mayRefuseNull() {
        return nullable == null ? kind == Kind.TIMESTAMP : !nullable;
    }

    ColumnDef define(String tableCharset) {
        String own = kind.hasCharset() ? charset.or(tableCharset) : "";
        if (kind.hasCharset() && own.isEmpty()) {
            throw new DdlException("the default character set for the column " + name + " is not known");
        }
        int size = switch (kind) {
            case DECIMAL -> length <= 0 ? 10 : length;
            case BIT, CHAR -> length < 0 ? 1 : length;
            case VARCHAR -> Math.max(0, length);
            case TEXT, JSON_TEXT -> length > 0 ? textSize((long) length * ColumnDef.width(own)) : textSize;
            default -> 0;
        };
        int fraction = switch (kind) {
            case DECIMAL -> Math.max(0, scale);
            case TIME, DATETIME, TIMESTAMP -> Math.max(0, length);
            default -> 0;
        };
        List<String> texts = labels.stream()
                .map(label -> label.apply(own).replaceFirst(" +\\z", ""))
                .toList();
        boolean notNull = primary || autoIncrement || Boolean.FALSE.equals(nullable);
        return fitted(new ColumnDef(
                name,
                kind,
                unsigned && kind.isInteger(),
                size,
                fraction,
                own,
                texts,
                new ColumnDef.Traits(notNull, autoIncrement, expression.toString(), "")));
    }

    /** Outside a strict mode, the server turns a VARCHAR that is too long into a TEXT. */
    private static ColumnDef fitted(ColumnDef column) {
        long bytes = (long) column.size() * ColumnDef.width(column.charset());
        return column.kind() == Kind.VARCHAR && bytes > 0xFFFF
                ? new ColumnDef(
                        column.name(),
                        Kind.TEXT,
                        false,
                        textSize(bytes),
                        0,
                        column.charset(),
                        List.of(),
                        column.traits())
                : column;
    }

    /** Returns a column as CONVERT TO CHARACTER SET leaves it: a TEXT grows to hold as many characters as before. */
    static ColumnDef converted(ColumnDef column, String charset) {
        if (!column.kind().hasCharset() || column.isBinary()) {
            return column;
        }
        long characters = ((1L << 8 * column.size()) - 1) / ColumnDef.width(column.charset());
        int size = column.kind() == Kind.TEXT ? textSize(characters * ColumnDef.width(charset)) : column.size();
        return fitted(column.withCharset(charset).withSize(size));
    }

    private static int textSize(long bytes) {
        return bytes < 1 << 8 ? 1 : bytes < 1 << 16 ? 2 : bytes < 1 << 24 ? 3 : LONG_TEXT;
    }

    private Kind type() {
        String word = tokens.name().toLowerCase(Locale.ROOT);
        boolean oracle = tokens.mariaDb() && tokens.mode().oracle();
        if (tokens.take(".")) {
            oracle = word.equals("oracle_schema");
            word = tokens.name().toLowerCase(Locale.ROOT);
        }
        if (word.equals("national") || word.equals("nchar") || word.equals("nvarchar")) {
            charset.set("utf8mb3");
            word = word.equals("national") ? tokens.name().toLowerCase(Locale.ROOT) : word.substring(1);
        }
        if (word.endsWith("blob") || word.endsWith("binary") || word.equals("raw")) {
            charset.set(ColumnDef.BINARY);
        }
        return switch (word) {
            case "tinyint", "int1", "bool", "boolean" -> Kind.TINYINT;
            case "smallint", "int2" -> Kind.SMALLINT;
            case "mediumint", "middleint", "int3" -> Kind.MEDIUMINT;
            case "int", "integer", "int4" -> Kind.INT;
            case "bigint", "int8" -> Kind.BIGINT;
            case "serial" -> {
                unsigned = true;
                autoIncrement = true;
                unique = true;
                yield Kind.BIGINT;
            }
            case "decimal", "dec", "numeric", "fixed" -> Kind.DECIMAL;
            case "number" -> tokens.at("(") ? Kind.DECIMAL : Kind.DOUBLE;
            case "float", "float4" -> Kind.FLOAT;
            case "real" -> tokens.mode().realIsFloat() ? Kind.FLOAT : Kind.DOUBLE;
            case "double", "float8" -> Kind.DOUBLE;
            case "date" -> oracle ? Kind.DATETIME : Kind.DATE;
            case "year", "sql_tsi_year" -> Kind.YEAR;
            case "char", "character" -> tokens.takeAny("VARYING", "VARCHAR") ? Kind.VARCHAR : Kind.CHAR;
            case "binary" -> Kind.CHAR;
            case "varchar", "varcharacter", "varchar2", "varbinary", "raw" -> Kind.VARCHAR;
            case "tinytext", "tinyblob" -> text(1);
            case "text", "blob" -> text(oracle && word.equals("blob") ? LONG_TEXT : 2);
            case "mediumtext", "mediumblob" -> text(3);
            case "longtext", "longblob", "clob" -> text(LONG_TEXT);
            case "long" -> {
                if (tokens.take("VARBINARY")) {
                    charset.set(ColumnDef.BINARY);
                }
                yield text(3);
            }
            case "json" -> {
                charset.set("utf8mb4");
                textSize = LONG_TEXT;
                yield tokens.mariaDb() ? Kind.JSON_TEXT : Kind.JSON;
            }
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> Kind.GEOMETRY;
            case "bit", "time", "datetime", "timestamp", "enum", "set", "vector", "uuid", "inet4", "inet6" ->
                Kind.valueOf(word.toUpperCase(Locale.ROOT));
            default -> throw new DdlException("the column " + name + " has the unknown type " + word);
        };
    }

    private Kind text(int size) {
        textSize = size;
        return Kind.TEXT;
    }

    private void arguments() {
        if (!tokens.take("(")) {
            return;
        }
        if (kind == Kind.ENUM || kind == Kind.SET) {
            do {
                labels.add(label());
            } while (tokens.take(","));
        } else {
            length = tokens.number();
            scale = tokens.take(",") ? tokens.number() : -1;
            if (kind == Kind.FLOAT && scale < 0 && length > 24) {
                kind = Kind.DOUBLE;
            }
        }
        tokens.finishGroup();
    }

    private UnaryOperator<String> label() {
        Token token = tokens.next();
        if (token.type() == Token.Type.STRING) {
            return own -> token.text();
        }
        String hex = token.is("x") ? tokens.next().text() : token.text().replaceFirst("^0x", "");
        if (!hex.matches("\\p{XDigit}*") || hex.length() % 2 != 0) {
            throw new DdlException("a member of the column " + name + " is neither text nor hexadecimal");
        }
        return own -> tokens.decode(own, HexFormat.of().parseHex(hex));
    }

    private void attribute() {
        if (charset.take(tokens)) {
            return;
        }
        if (tokens.takeAny("UNSIGNED", "ZEROFILL")) {
            unsigned = true;
        } else if (tokens.take("ASCII")) {
            charset.set("latin1");
        } else if (tokens.take("UNICODE")) {
            charset.set("ucs2");
        } else if (tokens.take("BYTE")) {
            charset.set(ColumnDef.BINARY);
        } else if (tokens.take("UNIQUE")) {
            tokens.take("KEY");
            unique = true;
        } else if (tokens.take("KEY")) {
            primary = true;
        } else if (tokens.take("FIRST")) {
            first = true;
        } else if (tokens.take("AFTER")) {
            after = tokens.column();
        } else if (tokens.take("NOT", "NULL")) {
            nullable = false;
        } else if (tokens.take("NULL")) {
            nullable = true;
        } else if (tokens.take("AUTO_INCREMENT")) {
            autoIncrement = true;
        } else if (tokens.take("SERIAL", "DEFAULT", "VALUE")) {
            autoIncrement = true;
            unique = true;
        } else if (tokens.take("AS", "(")) {
            tokens.finishGroup(token -> expression.append(' ').append(token.text()));
        } else if (tokens.take("DEFAULT", "NULL")) {
            hasDefault = false;
        } else if (tokens.take("REFERENCES")) {
            reference = References.read(tokens, table, List.of(name));
        } else if (tokens.take("WITH", "SYSTEM", "VERSIONING")) {
            throw TableParts.versioned();
        } else if (tokens.mariaDb() && kind == Kind.TEXT && tokens.take("CHECK", "(", "json_valid", "(")) {
            tokens.finishGroup();
            if (tokens.at(")") && textSize == LONG_TEXT && !charset.or("").equals(ColumnDef.BINARY)) {
                kind = Kind.JSON_TEXT;
            }
            tokens.finishGroup();
        } else if (tokens.atAny("DEFAULT", "CONSTRAINT")) {
            hasDefault |= tokens.next().is("DEFAULT");
            // What follows may look like a keyword, as in DEFAULT ascii('a').
            if (!tokens.atItemEnd() && !tokens.at("CHECK")) {
                tokens.skip();
            }
        } else {
            tokens.skip();
        }
    }
}
