package io.jetcdc.internal.simulation;

import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import java.util.ArrayList;
import java.util.Objects;

/** The kinds of key function that people write. */
enum KeyKind {
    PRIMARY_KEY(record -> record.key().toMap().get("id")),
    TEXT_OF_KEY(record -> record.table() + ":" + record.key().toMap().get("id")),
    OBJECT_OF_KEY(record -> new ArrayList<>(record.key().toMap().values())),
    KEY_READ_FROM_THE_ROW(record -> record.value().toMap().get("id")),
    UNIQUE_COLUMN(record -> record.value().toMap().get("code")),
    TEXT_OF_UNIQUE_COLUMN(record -> "user:" + record.value().toMap().get("code")),
    UNIQUE_COLUMN_OR_ELSE_KEY(record -> Objects.requireNonNullElse(
            record.value().toMap().get("code"), record.key().toMap().get("id")));

    final FunctionEx<ChangeRecord, Object> function;

    KeyKind(FunctionEx<ChangeRecord, Object> function) {
        this.function = function;
    }
}
