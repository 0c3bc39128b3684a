package io.jetcdc.internal.model.mapping;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.annotationsupport.AnnotationBasedValueRWModifier;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.impl.BeanPropertyReader;
import com.fasterxml.jackson.jr.ob.impl.BeanReader;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import com.fasterxml.jackson.jr.ob.impl.POJODefinition;
import io.jetcdc.internal.model.json.JsonDocuments;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has jackson-jr fill a record or a bean from the text of a JSON column, with our converter for each property. It knows
 * no {@code @JsonCreator}, {@code @JsonAnySetter}, required properties or names in another style. For those it reads a
 * tree, which a {@link Binding} takes as it does a row.
 */
final class DocumentObjects extends JacksonJrExtension {
    private static final ReaderWriterModifier ANNOTATIONS =
            new AnnotationBasedValueRWModifier(JsonAutoDetect.Value.defaultVisibility());

    private final Converters converters;
    private final JavaType type;
    private final Converter fromTree;
    private final JSON json;

    DocumentObjects(Converters converters, JavaType type) {
        this.converters = converters;
        this.type = type;
        this.fromTree = converters.to(type, Converters.MEMBER);
        this.json = JSON.builder().register(this).build();
    }

    @Nullable
    Object read(String document) {
        return JsonDocuments.parse(
                document,
                parser -> isObjectWithExactNames(document)
                        ? json.beanFrom(type.raw(), parser)
                        : convert(parser, fromTree));
    }

    @Override
    protected void register(ExtensionContext extensions) {
        extensions.insertProvider(new ReaderWriterProvider() {
            @Override
            public ValueReader findValueReader(JSONReader context, Class<?> raw) {
                return beanReader(ANNOTATIONS.pojoDefinitionForDeserialization(context, raw));
            }
        });
    }

    private boolean isObjectWithExactNames(String document) throws IOException {
        if (Converters.isSingleValue(type.raw()) || !document.startsWith("{") || !converters.isPlainObject(type)) {
            return false;
        }
        Set<String> known = converters.objectType(type).exactNames;
        try (JsonParser parser = JsonDocuments.TREES.createParser(document)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (!known.contains(name)) {
                    return false;
                }
                parser.nextToken();
                parser.skipChildren();
            }
        }
        return true;
    }

    private ValueReader beanReader(POJODefinition definition) {
        Map<String, BeanPropertyReader> readers = new LinkedHashMap<>();
        for (Property property : converters.objectType(type).properties) {
            String name = property.names().get(0);
            POJODefinition.Prop found = definition.getProperties().stream()
                    .filter(prop -> prop.name.equals(name))
                    .findAny()
                    .orElse(null);
            AccessibleObject member = found == null ? null : found.setter != null ? found.setter : found.field;
            if (found == null || member == null || !member.trySetAccessible()) {
                // Such as a private field, or a name from a job's own copy of the annotations.
                return reader(type.raw(), parser -> convert(parser, fromTree));
            }
            Converter converter = converters.to(property.type(), Converters.MEMBER);
            readers.put(
                    name,
                    new BeanPropertyReader(name, found.field, found.setter, readers.size())
                            .withReader(reader(property.type().raw(), parser -> convert(parser, property, converter))));
        }
        definition.constructors().forceAccess();
        return new BeanReader(type.raw(), readers, definition.constructors(), null, null);
    }

    private static @Nullable Object convert(JsonParser parser, Property property, Converter converter)
            throws IOException {
        try {
            Object value = convert(parser, converter);
            return value == null ? property.type().nullValue() : value;
        } catch (IllegalArgumentException e) {
            // jackson-jr passes this kind on as it is.
            throw new JsonDocuments.Misfit(property.misfit(property.names().get(0), e));
        }
    }

    private static @Nullable Object convert(JsonParser parser, Converter converter) throws IOException {
        Object tree = JsonDocuments.TREES.anyFrom(parser);
        return tree == null ? null : converter.convert(tree);
    }

    private static ValueReader reader(Class<?> raw, JsonDocuments.ValueReading reading) {
        return new ValueReader(raw) {
            @Override
            public @Nullable Object read(JSONReader reader, JsonParser parser) throws IOException {
                return reading.read(parser);
            }
        };
    }
}
