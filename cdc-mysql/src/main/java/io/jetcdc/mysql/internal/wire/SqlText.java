package io.jetcdc.mysql.internal.wire;

import io.jetcdc.internal.model.row.TableId;
import java.util.HexFormat;

/** Puts names and values into SQL so that they stay text. */
public final class SqlText {
    private SqlText() {}

    public static String name(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    public static String name(TableId table) {
        return name(table.database()) + "." + name(table.table());
    }

    public static String literal(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    /** Returns a literal for our own sessions, in which a backslash escapes. */
    public static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }
}
