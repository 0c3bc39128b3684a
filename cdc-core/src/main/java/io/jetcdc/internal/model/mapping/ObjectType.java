package io.jetcdc.internal.model.mapping;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a record, a bean or a class with fields is made and filled. The creator's arguments are the first properties. */
final class ObjectType {
    final JavaType type;
    final MethodHandle creator;
    final int arguments;
    final List<Property> properties = new ArrayList<>();
    /** Names, in their loose form, that are not even given to the any-setter. */
    final Set<String> ignored = new HashSet<>();

    /** The properties' own names if the class needs nothing but those to be filled; else none. */
    final Set<String> exactNames = new HashSet<>();

    /** The {@code @JsonAnySetter} method, which takes a name and a value. */
    @Nullable
    Method anySetter;

    /** The fields, getters and setters of each Java name, those of subclasses first. */
    private final Map<String, List<AccessibleObject>> members = new LinkedHashMap<>();

    ObjectType(JavaType type) {
        this.type = type;
        Executable found = Creators.byProperties(type.raw())
                .orElseThrow(
                        () -> new IllegalArgumentException(type.raw().getName() + " cannot be created: it must be a"
                                + " record, or a top-level or static class with a constructor without arguments or a"
                                + " @JsonCreator"));
        creator = Handles.callable(found);
        arguments = found.getParameterCount();
        for (Class<?> level = type.raw(); level != null && level != Object.class; level = level.getSuperclass()) {
            collectMembers(level);
        }
        for (int i = 0; i < arguments; i++) {
            addArgument(found, i);
        }
        if (!type.raw().isRecord()) {
            members.forEach(this::addSettable);
        }
        boolean plain = found instanceof Constructor
                && (type.raw().isRecord() || arguments == 0)
                && !Jackson.has(found, "JsonCreator")
                && Creators.delegating(type.raw()).isEmpty()
                && properties.stream()
                        .noneMatch(property -> property.required()
                                || property.names().size() != 1
                                || property.type().raw() == Optional.class);
        if (plain) {
            properties.forEach(property -> exactNames.add(property.names().get(0)));
        }
    }

    private void collectMembers(Class<?> level) {
        if (!Jackson.is(level, "JsonIgnoreProperties", "allowSetters", "true")) {
            Jackson.values(level, "JsonIgnoreProperties", "value").forEach(name -> ignored.add(Property.loosely(name)));
        }
        for (Field field : level.getDeclaredFields()) {
            if (belongsToInstance(field)) {
                addMember(field.getName(), field);
            }
        }
        Method[] methods = level.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            if (belongsToInstance(method)) {
                collectMethod(method);
            }
        }
    }

    private void collectMethod(Method method) {
        String name = method.getName();
        int count = method.getParameterCount();
        if (count == 2 && anySetter == null && Jackson.has(method, "JsonAnySetter")) {
            anySetter = method;
        } else if (count <= 1
                && !type.raw().isRecord()
                && name.matches((count == 1 ? "set" : "(get|is)") + "\\P{Ll}.*")) {
            String rest = name.substring(name.startsWith("is") ? 2 : 3);
            String lower = Character.toLowerCase(rest.charAt(0)) + rest.substring(1);
            addMember(members.containsKey(rest) ? rest : lower, method);
        } else if (count <= 1 && (isAnnotated(method) || (count == 0 && members.containsKey(name)))) {
            addMember(name, method);
        }
    }

    private void addMember(String name, AccessibleObject member) {
        members.computeIfAbsent(name, key -> new ArrayList<>()).add(member);
    }

    private void addArgument(Executable found, int index) {
        Parameter parameter = found.getParameters()[index];
        String javaName = Creators.parameterName(found, index);
        String name = javaName != null ? javaName : Jackson.name(parameter);
        if (name == null) {
            throw new IllegalArgumentException(
                    "argument " + (index + 1) + " of " + found + " has no name: give it a @JsonProperty");
        }
        List<AnnotatedElement> elements = new ArrayList<>(List.of(parameter));
        elements.addAll(Objects.requireNonNullElse(members.remove(name), List.of()));
        properties.add(property(name, elements, parameter.getParameterizedType(), null, true));
    }

    private void addSettable(String name, List<AccessibleObject> group) {
        Field field = ofKind(group, Field.class).findFirst().orElse(null);
        Method setter = ofKind(group, Method.class)
                .filter(method -> method.getParameterCount() == 1)
                .min(Comparator.comparing((Method method) -> !isAnnotated(method))
                        .thenComparing(method -> field == null || method.getParameterTypes()[0] != field.getType()))
                .orElse(null);
        boolean annotated = group.stream().anyMatch(ObjectType::isAnnotated);
        boolean exposed = annotated || group.stream().anyMatch(m -> Modifier.isPublic(((Member) m).getModifiers()));
        Property property;
        if (setter != null) {
            property = property(name, group, setter.getGenericParameterTypes()[0], Handles.setter(setter), exposed);
        } else if (field != null
                && (annotated || (field.getModifiers() & (Modifier.FINAL | Modifier.TRANSIENT)) == 0)
                && field.trySetAccessible()) {
            property = property(name, group, field.getGenericType(), Handles.setter(field), exposed);
        } else {
            return;
        }
        if (!property.names().isEmpty() && !isArgument(property.names().get(0))) {
            properties.add(property);
        }
    }

    private boolean isArgument(String name) {
        return properties.subList(0, arguments).stream()
                .flatMap(argument -> argument.names().stream())
                .anyMatch(taken -> Property.loosely(taken).equals(Property.loosely(name)));
    }

    private Property property(
            String javaName,
            List<? extends AnnotatedElement> elements,
            Type declared,
            @Nullable MethodHandle setter,
            boolean exposed) {
        List<String> names = new ArrayList<>();
        names.add(elements.stream()
                .map(Jackson::name)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(javaName));
        elements.forEach(element -> names.addAll(Jackson.aliases(element)));
        if (isIgnored(elements) || ignored.contains(Property.loosely(names.get(0)))) {
            ignored.add(Property.loosely(names.get(0)));
            names.clear();
        }
        boolean required = elements.stream().anyMatch(e -> Jackson.is(e, "JsonProperty", "required", "true"));
        boolean used = !names.isEmpty();
        return new Property(
                type + "." + javaName, names, type.resolve(declared), setter, exposed && used, required && used);
    }

    /** As in Jackson, an ignored getter does not hide a setter that is annotated itself. */
    private static boolean isIgnored(List<? extends AnnotatedElement> elements) {
        boolean askedFor = elements.stream()
                .anyMatch(e -> isAnnotated(e)
                        && !Jackson.has(e, "JsonIgnore")
                        && !(e instanceof Method method && method.getParameterCount() == 0));
        return elements.stream()
                .anyMatch(e -> (Jackson.has(e, "JsonIgnore") && !askedFor)
                        || Jackson.is(e, "JsonProperty", "access", "READ_ONLY"));
    }

    private static boolean isAnnotated(AnnotatedElement element) {
        return Jackson.name(element) != null
                || Jackson.has(element, "JsonProperty")
                || Jackson.has(element, "JsonSetter");
    }

    private static boolean belongsToInstance(Member member) {
        return !Modifier.isStatic(member.getModifiers()) && !member.isSynthetic();
    }

    private static <T> Stream<T> ofKind(List<AccessibleObject> group, Class<T> kind) {
        return group.stream().filter(kind::isInstance).map(kind::cast);
    }
}
