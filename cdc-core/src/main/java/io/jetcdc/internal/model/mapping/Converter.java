package io.jetcdc.internal.model.mapping;

import io.jetcdc.internal.model.json.JsonValues;
import org.jspecify.annotations.Nullable;

/** Turns a value of a row, or of a JSON document, into one Java type. */
@FunctionalInterface
interface Converter {
    int SHOWN_CHARACTERS = 40;

    @Nullable
    Object convert(Object value);

    /** Returns the exception for a value, as in "'abc' is not a number". */
    static IllegalArgumentException misfit(Object value, String why) {
        String text = JsonValues.toText(value);
        String shown = text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
        return new IllegalArgumentException("'" + shown + "' " + why);
    }
}
