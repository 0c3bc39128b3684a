package io.jetcdc.internal.model.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON that is valid, takes one line and can be encoded as UTF-8, whatever the value. */
public final class JsonValues {
    /** PostgreSQL's largest; a number beyond it is written with an exponent. */
    private static final int MAX_PLAIN_SCALE = 131_072;

    private JsonValues() {}

    /** Returns a value as JSON. */
    public static String toJson(@Nullable Object value) {
        StringBuilder out = new StringBuilder();
        append(out, value, false);
        return out.toString();
    }

    /** Returns a value as the text that JSON shows for it, without the quotes of a string. */
    public static String toText(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal decimal) {
            return Math.abs((long) decimal.scale()) <= MAX_PLAIN_SCALE ? decimal.toPlainString() : decimal.toString();
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof List || value instanceof Map) {
            return toJson(value);
        }
        StringBuilder out = new StringBuilder();
        IsoText.append(out, value);
        return out.toString();
    }

    /**
     * Appends a value of a row, or a map or list of such.
     *
     * @param documents whether strings hold JSON documents, to be embedded; one that is not valid stays a string
     */
    public static void append(StringBuilder out, @Nullable Object value, boolean documents) {
        if (value == null) {
            out.append("null");
        } else if (value instanceof String text) {
            if (documents && JsonDocuments.isValid(text)) {
                appendEscaped(out, text, true);
            } else {
                appendString(out, text);
            }
        } else if (value instanceof Integer number) {
            out.append(number.intValue());
        } else if (value instanceof Long number) {
            out.append(number.longValue());
        } else if (value instanceof BigDecimal) {
            out.append(toText(value));
        } else if (value instanceof Boolean || value instanceof BigInteger || isFinite(value)) {
            out.append(value);
        } else if (value instanceof byte[]) {
            out.append('"').append(toText(value)).append('"');
        } else if (value instanceof Temporal
                || value instanceof Duration
                || value instanceof UUID
                || value instanceof Number) {
            // Times, UUIDs, NaN and the infinities: nothing in them needs an escape.
            IsoText.append(out.append('"'), value);
            out.append('"');
        } else {
            appendComposite(out, value, documents);
        }
    }

    public static void appendString(StringBuilder out, String text) {
        appendEscaped(out.append('"'), text, false);
        out.append('"');
    }

    private static void appendComposite(StringBuilder out, Object value, boolean documents) {
        String separator = "";
        if (value instanceof List<?> list) {
            out.append('[');
            for (Object element : list) {
                append(out.append(separator), element, documents);
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Map<?, ?> map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                appendString(out.append(separator), String.valueOf(entry.getKey()));
                append(out.append(':'), entry.getValue(), documents);
                separator = ",";
            }
            out.append('}');
        } else {
            appendString(out, value.toString());
        }
    }

    private static boolean isFinite(Object value) {
        return value instanceof Number number && Double.isFinite(number.doubleValue());
    }

    /** In a valid document a control character can only be white space, and a surrogate only part of a string. */
    private static void appendEscaped(StringBuilder out, String text, boolean document) {
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && !Character.isSurrogate(c) && (document || (c != '"' && c != '\\'))) {
                continue;
            }
            if (i + 1 < text.length() && Character.isSurrogatePair(c, text.charAt(i + 1))) {
                i++;
                continue;
            }
            out.append(text, copied, i).append(document && c < ' ' ? " " : escape(c));
            copied = i + 1;
        }
        out.append(text.substring(copied));
    }

    private static String escape(char c) {
        return switch (c) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(c);
        };
    }
}
