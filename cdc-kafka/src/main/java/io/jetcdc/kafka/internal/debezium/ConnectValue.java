package io.jetcdc.kafka.internal.debezium;

import org.jspecify.annotations.Nullable;

/** A key or a value that was read, or a part of one. */
public final class ConnectValue {
    private static final ConnectValue MISSING = new ConnectValue(ConnectSchema.of("string"), null);

    final ConnectSchema schema;
    final @Nullable Object value;

    ConnectValue(ConnectSchema schema, @Nullable Object value) {
        this.schema = schema;
        this.value = value;
    }

    /** Returns a struct's field. One that is missing has the value null. */
    ConnectValue get(String field) {
        for (int i = 0; i < schema.fields().size(); i++) {
            if (schema.fields().get(i).name().equals(field)) {
                return get(i);
            }
        }
        return MISSING;
    }

    ConnectValue get(int index) {
        return value instanceof Object[] fields
                ? new ConnectValue(schema.fields().get(index).schema(), fields[index])
                : MISSING;
    }

    @Nullable
    String text() {
        return value == null ? null : value.toString();
    }

    long number() {
        return value instanceof Number number ? number.longValue() : 0;
    }
}
