package io.jetcdc.internal.model.mapping;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads Jackson's annotations by name. A job's jar may bring its own copy of them, or a relocated one, and those are
 * other classes than any that we could compile against.
 */
final class Jackson {
    private Jackson() {}

    /** Tells whether the annotation is there, and not switched off as in {@code @JsonIgnore(false)}. */
    static boolean has(AnnotatedElement element, String annotation) {
        return find(element, annotation) != null
                && !values(element, annotation, "value").equals(List.of("false"))
                && !values(element, annotation, "enabled").equals(List.of("false"))
                && !values(element, annotation, "mode").equals(List.of("DISABLED"));
    }

    static boolean is(AnnotatedElement element, String annotation, String attribute, String value) {
        return values(element, annotation, attribute).contains(value);
    }

    /** Returns the name that the element was given, if any. */
    static @Nullable String name(AnnotatedElement element) {
        for (String annotation : List.of("JsonProperty", "JsonSetter", "JsonGetter")) {
            for (String name : values(element, annotation, "value")) {
                return name;
            }
        }
        return null;
    }

    static List<String> aliases(AnnotatedElement element) {
        return values(element, "JsonAlias", "value");
    }

    /** Returns an attribute's value, or its values if it is an array, as text; empty strings are left out. */
    static List<String> values(AnnotatedElement element, String annotation, String attribute) {
        Annotation found = find(element, annotation);
        List<String> texts = new ArrayList<>();
        try {
            if (found != null) {
                Object value = found.annotationType().getMethod(attribute).invoke(found);
                for (Object each : value instanceof Object[] array ? array : new Object[] {value}) {
                    texts.add(String.valueOf(each));
                }
            }
        } catch (ReflectiveOperationException expected) {
            // This annotation, or this version of it, has no such attribute.
        }
        texts.removeIf(String::isEmpty);
        return texts;
    }

    private static @Nullable Annotation find(AnnotatedElement element, String name) {
        for (Annotation annotation : element.getAnnotations()) {
            String type = annotation.annotationType().getName();
            if (type.endsWith(".jackson.annotation." + name) || type.equals("java.beans." + name)) {
                return annotation;
            }
        }
        return null;
    }
}
