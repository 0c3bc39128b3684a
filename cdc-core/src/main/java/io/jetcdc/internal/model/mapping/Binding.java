package io.jetcdc.internal.model.mapping;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills one class from rows with one list of columns. A JSON object is read as a row too. */
final class Binding {
    private final MethodHandle creator;
    private final @Nullable Object[] defaults;
    private final Slot[] arguments;
    private final Slot[] setters;
    private final Slot[] extras;
    private final Consumer<String> warnings;

    /**
     * Matches properties to columns.
     *
     * @param used which columns to read; the others only count as existing
     */
    Binding(
            ObjectType type,
            List<Column> columns,
            IntPredicate used,
            Converters converters,
            Consumer<String> warnings) {
        this.warnings = warnings;
        creator = type.creator;
        defaults = type.properties.subList(0, type.arguments).stream()
                .map(property -> property.type().nullValue())
                .toArray();
        List<Slot> slots = new ArrayList<>();
        for (int position = 0; position < type.properties.size(); position++) {
            Property property = type.properties.get(position);
            int index = match(property, columns);
            if (index >= 0 && used.test(index)) {
                slots.add(new Slot(property, position, index, columns.get(index), converters));
            } else if (index < 0 && property.required()) {
                throw new IllegalArgumentException("nothing matches the required field " + property.label());
            } else if (index < 0 && property.exposed()) {
                warnings.accept("No column matches the field " + property.label() + ", so it is left unset."
                        + " Name its column with @JsonProperty, or mark it @JsonIgnore.");
            }
        }
        arguments = slots.stream().filter(slot -> slot.setter == null).toArray(Slot[]::new);
        setters = slots.stream().filter(slot -> slot.setter != null).toArray(Slot[]::new);
        Method any = type.anySetter;
        extras = any == null
                ? new Slot[0]
                : IntStream.range(0, columns.size())
                        .filter(used.and(i -> slots.stream().noneMatch(slot -> slot.index == i)))
                        .filter(i -> !type.ignored.contains(
                                Property.loosely(columns.get(i).name())))
                        .mapToObj(i -> new Slot(anyProperty(type, any), -1, i, columns.get(i), converters))
                        .toArray(Slot[]::new);
    }

    @SuppressWarnings("NullAway") // The slots were sorted by whether they have a setter.
    Object create(@Nullable Object[] row) {
        @Nullable Object[] values = arguments.length == 0 ? defaults : defaults.clone();
        for (Slot slot : arguments) {
            Object value = row[slot.index];
            if (value != Absent.VALUE) {
                values[slot.position] = convert(slot, value);
            }
        }
        Object instance = Handles.call(creator, values);
        for (Slot slot : setters) {
            Object value = row[slot.index];
            if (value != Absent.VALUE) {
                Object converted = convert(slot, value);
                try {
                    Handles.set(slot.setter, instance, converted);
                } catch (RuntimeException e) {
                    throw slot.misfit(e);
                }
            }
        }
        for (Slot slot : extras) {
            if (row[slot.index] != Absent.VALUE) {
                Handles.call(slot.setter, instance, slot.column, convert(slot, row[slot.index]));
            }
        }
        return instance;
    }

    private @Nullable Object convert(Slot slot, @Nullable Object value) {
        if (value != null && value.getClass() == slot.ready) {
            return value;
        }
        try {
            Object converted = value == null ? null : slot.converter.convert(value);
            if (converted != null) {
                return converted;
            }
        } catch (RuntimeException e) {
            throw slot.misfit(e);
        }
        if (slot.warnOfNull) {
            slot.warnOfNull = false;
            warnings.accept("The column " + slot.column + " holds NULL, which the primitive field "
                    + slot.property.label() + " shows as " + slot.nullValue + ". Use a boxed type to tell them apart.");
        }
        return slot.nullValue;
    }

    private static Property anyProperty(ObjectType type, Method method) {
        return new Property(
                type.type + "." + method.getName(),
                List.of(),
                type.type.resolve(method.getGenericParameterTypes()[1]),
                Handles.callable(method),
                false,
                false);
    }

    private static int match(Property property, List<Column> columns) {
        for (String name : property.names()) {
            for (int index : matching(columns, name::equals)) {
                return index;
            }
        }
        for (String name : property.names()) {
            String loose = Property.loosely(name);
            int[] found = matching(columns, column -> Property.loosely(column).equals(loose));
            if (found.length > 1) {
                throw new IllegalArgumentException(
                        "both " + columns.get(found[0]).name() + " and "
                                + columns.get(found[1]).name() + " match the field " + property.label()
                                + ": choose one with @JsonProperty");
            }
            if (found.length == 1) {
                return found[0];
            }
        }
        return -1;
    }

    private static int[] matching(List<Column> columns, Predicate<String> name) {
        return IntStream.range(0, columns.size())
                .filter(i -> name.test(columns.get(i).name()))
                .toArray();
    }

    /** The way from one column to one property. */
    private static final class Slot {
        final Property property;
        final int position;
        final int index;
        final String column;
        final Converter converter;
        /** Values of this class need no conversion. */
        final Class<?> ready;

        final @Nullable MethodHandle setter;
        final @Nullable Object nullValue;
        boolean warnOfNull;

        Slot(Property property, int position, int index, Column column, Converters converters) {
            this.property = property;
            this.position = position;
            this.index = index;
            this.column = column.name();
            converter = converters.to(property.type(), column);
            ready = property.type().arguments().isEmpty() ? property.type().boxed() : Void.class;
            setter = property.setter();
            nullValue = property.type().nullValue();
            warnOfNull = property.type().raw().isPrimitive();
        }

        IllegalArgumentException misfit(RuntimeException e) {
            return property.misfit(column, e);
        }
    }
}
