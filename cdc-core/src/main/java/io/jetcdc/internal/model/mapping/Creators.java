package io.jetcdc.internal.model.mapping;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the constructors and factory methods that make instances of a class. */
final class Creators {
    private static final Set<String> FACTORIES = Set.of("valueOf", "of", "parse", "fromString", "getInstance");

    private Creators() {}

    /** Returns the creator whose arguments, if it has any, are properties. */
    static Optional<Executable> byProperties(Class<?> type) {
        List<Executable> all = all(type);
        List<Executable> constructors =
                all.stream().filter(Constructor.class::isInstance).toList();
        return first(all, creator -> Jackson.has(creator, "JsonCreator") && !delegates(creator))
                .or(() -> first(constructors, Creators::isCanonical))
                .or(() -> first(constructors, creator -> creator.getParameterCount() == 0))
                .or(() -> first(constructors, creator -> allParameters(creator, p -> Jackson.name(p) != null)))
                .or(() -> first(constructors, creator -> Jackson.has(creator, "ConstructorProperties")))
                .or(() -> first(
                        constructors,
                        creator -> constructors.size() == 1 && allParameters(creator, Parameter::isNamePresent)));
    }

    /** Returns the {@code @JsonCreator} that takes a whole value. */
    static Optional<Executable> delegating(Class<?> type) {
        return first(all(type), creator -> Jackson.has(creator, "JsonCreator") && delegates(creator));
    }

    /** Returns the creator that wraps a single value, as for {@code URI} or {@code record Id(long value)}. */
    static Optional<Executable> wrapping(Class<?> type) {
        List<Executable> unary = all(type).stream()
                .filter(creator -> creator.getParameterCount() == 1)
                .toList();
        Predicate<Executable> fromText = creator -> Modifier.isPublic(creator.getModifiers())
                && List.of(String.class, CharSequence.class).contains(creator.getParameterTypes()[0]);
        return first(unary, Creators::isCanonical)
                .or(() -> first(unary, fromText.and(creator -> FACTORIES.contains(creator.getName()))))
                .or(() -> first(unary, fromText.and(Constructor.class::isInstance)));
    }

    /** Returns the Java name of an argument, if the class file has it. */
    static @Nullable String parameterName(Executable creator, int index) {
        List<String> declared = Jackson.values(creator, "ConstructorProperties", "value");
        if (index < declared.size()) {
            return declared.get(index);
        }
        if (isCanonical(creator)) {
            return creator.getDeclaringClass().getRecordComponents()[index].getName();
        }
        Parameter parameter = creator.getParameters()[index];
        return parameter.isNamePresent() ? parameter.getName() : null;
    }

    private static boolean delegates(Executable creator) {
        if (creator.getParameterCount() != 1 || Jackson.is(creator, "JsonCreator", "mode", "PROPERTIES")) {
            return false;
        }
        return Jackson.is(creator, "JsonCreator", "mode", "DELEGATING")
                || (!Jackson.has(creator.getParameters()[0], "JsonProperty") && !isCanonical(creator));
    }

    private static boolean isCanonical(Executable creator) {
        Class<?> type = creator.getDeclaringClass();
        return creator instanceof Constructor
                && type.isRecord()
                && Arrays.equals(
                        creator.getParameterTypes(),
                        Arrays.stream(type.getRecordComponents())
                                .map(RecordComponent::getType)
                                .toArray());
    }

    private static List<Executable> all(Class<?> type) {
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Stream<Constructor<?>> constructors = inner || type.isEnum() || Modifier.isAbstract(type.getModifiers())
                ? Stream.empty()
                : Arrays.stream(type.getDeclaredConstructors());
        Stream<Method> factories = Arrays.stream(type.getDeclaredMethods())
                .filter(method ->
                        Modifier.isStatic(method.getModifiers()) && type.isAssignableFrom(method.getReturnType()));
        return Stream.<Executable>concat(constructors, factories)
                .filter(creator -> !creator.isSynthetic())
                .toList();
    }

    private static boolean allParameters(Executable creator, Predicate<Parameter> test) {
        return Arrays.stream(creator.getParameters()).allMatch(test);
    }

    private static Optional<Executable> first(List<Executable> creators, Predicate<Executable> test) {
        return creators.stream().filter(test).findFirst();
    }
}
