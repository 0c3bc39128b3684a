package io.jetcdc.internal.model.mapping;

import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something in a class that takes a value.
 *
 * @param label the class and the Java name, for messages
 * @param names the name, then the aliases; none if the property is ignored
 * @param setter null for an argument of the creator
 * @param exposed whether the user expects it to be filled, so that a missing column is worth a warning
 */
record Property(
        String label,
        List<String> names,
        JavaType type,
        @Nullable MethodHandle setter,
        boolean exposed,
        boolean required) {

    /** Returns the form in which {@code first_name}, {@code FIRST NAME} and {@code firstName} are the same. */
    static String loosely(String name) {
        StringBuilder loose = new StringBuilder();
        name.codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(loose::appendCodePoint);
        return loose.isEmpty() ? name : loose.toString();
    }

    IllegalArgumentException misfit(String column, RuntimeException e) {
        return new IllegalArgumentException(
                column + " does not fit the field " + label + " (" + type + "): " + e.getMessage(), e.getCause());
    }
}
