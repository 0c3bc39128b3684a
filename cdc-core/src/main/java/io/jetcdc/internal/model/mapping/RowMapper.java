package io.jetcdc.internal.model.mapping;

import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.lang.reflect.Executable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes objects of one class from rows. */
public final class RowMapper {
    private static final System.Logger LOG = System.getLogger(RowMapper.class.getName());
    private static final int MAX_SCHEMAS = 4096;

    // A mapper hangs on the user's class and goes with the job's class loader. One that hung on a class of the JDK
    // would hold our own loader for ever, so those are kept here.
    private static final Map<Class<?>, RowMapper> OF_JDK = new ConcurrentHashMap<>();
    private static final ClassValue<RowMapper> OF_USER = new ClassValue<>() {
        @Override
        protected RowMapper computeValue(Class<?> type) {
            return new RowMapper(type);
        }
    };

    private final JavaType target;
    private final Converters converters = new Converters();
    private final Map<TableSchema, Reader> rowReaders = new ConcurrentHashMap<>();
    private final Map<TableSchema, Reader> keyReaders = new ConcurrentHashMap<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    /** Saves the look-up while one table is read. Immutable, so a race is harmless. */
    private @Nullable Recent recent;

    private RowMapper(Class<?> type) {
        target = JavaType.of(type);
    }

    /**
     * Returns a row, or its key, as an instance of {@code type}.
     *
     * @throws ParsingException if a value does not fit, or the class cannot be filled
     */
    @SuppressWarnings("unchecked")
    public static <T> @Nullable T map(TableSchema schema, @Nullable Object[] row, boolean keyOnly, Class<T> type) {
        RowMapper mapper = Converters.isOfJdk(type) ? OF_JDK.computeIfAbsent(type, RowMapper::new) : OF_USER.get(type);
        try {
            return (T) mapper.reader(schema, keyOnly).read(row);
        } catch (RuntimeException e) {
            throw new ParsingException(
                    "Cannot read a row of " + schema.id() + " as " + type.getName() + ": " + e.getMessage(),
                    e.getCause());
        }
    }

    /**
     * Returns a function that reads JSON documents as instances of {@code type}, and throws {@link ParsingException} for
     * one that does not fit.
     */
    public static Function<String, @Nullable Object> documents(String subject, Class<?> type) {
        Converter converter = new Converters().to(JavaType.of(type), Column.of(subject, ValueType.JSON, "json"));
        return document -> {
            try {
                return converter.convert(document);
            } catch (RuntimeException e) {
                throw new ParsingException(
                        "Cannot read " + subject + " as " + type.getName() + ": " + e.getMessage(), e.getCause());
            }
        };
    }

    private Reader reader(TableSchema schema, boolean keyOnly) {
        Recent last = recent;
        if (last != null && last.schema == schema && last.keyOnly == keyOnly) {
            return last.reader;
        }
        Map<TableSchema, Reader> readers = keyOnly ? keyReaders : rowReaders;
        Reader reader = readers.get(schema);
        if (reader == null) {
            reader = bind(schema, keyOnly);
            if (readers.size() >= MAX_SCHEMAS) {
                readers.clear();
            }
            readers.put(schema, reader);
        }
        recent = new Recent(schema, keyOnly, reader);
        return reader;
    }

    private Reader bind(TableSchema schema, boolean keyOnly) {
        int[] indexes = keyOnly
                ? IntStream.range(0, schema.keySize()).map(schema::keyColumn).toArray()
                : IntStream.range(0, schema.columns().size()).toArray();
        Class<?> type = target.raw();
        Optional<Executable> delegating =
                Creators.delegating(type).filter(creator -> Map.class.isAssignableFrom(creator.getParameterTypes()[0]));
        if (type == Object.class || Map.class.isAssignableFrom(type) || delegating.isPresent()) {
            Converter converter = converters.to(target, Converters.MEMBER);
            return row -> converter.convert(byName(schema, indexes, row));
        }
        if (Converters.isSingleValue(type)) {
            return singleValue(schema, indexes);
        }
        Binding binding = new Binding(
                converters.objectType(target),
                schema.columns(),
                index -> !keyOnly || IntStream.of(indexes).anyMatch(each -> each == index),
                converters,
                warning -> warnOnce("Table " + schema.id() + ": " + warning));
        return binding::create;
    }

    private Reader singleValue(TableSchema schema, int[] indexes) {
        if (indexes.length != 1) {
            throw new IllegalArgumentException("that type holds one value, and there are " + indexes.length
                    + " columns; use a record, a bean or toMap()");
        }
        int index = indexes[0];
        Converter converter = converters.to(target, schema.columns().get(index));
        return row -> {
            Object value = row[index];
            try {
                return value == null || value == Absent.VALUE ? null : converter.convert(value);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException(
                        schema.columns().get(index).name() + " does not fit: " + e.getMessage(), e.getCause());
            }
        };
    }

    private static Map<String, @Nullable Object> byName(TableSchema schema, int[] indexes, @Nullable Object[] row) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int index : indexes) {
            if (row[index] != Absent.VALUE) {
                map.put(schema.columns().get(index).name(), row[index]);
            }
        }
        return map;
    }

    private void warnOnce(String warning) {
        if (warned.size() < MAX_SCHEMAS && warned.add(warning)) {
            LOG.log(System.Logger.Level.WARNING, warning);
        }
    }

    private interface Reader {
        @Nullable
        Object read(@Nullable Object[] row);
    }

    private record Recent(TableSchema schema, boolean keyOnly, Reader reader) {}
}
