package io.jetcdc.kafka.internal.message;

import io.jetcdc.kafka.MessageFormat;
import java.util.Locale;

/** What the sink must know of each {@link MessageFormat}. */
public final class Formats {
    private Formats() {}

    /** Returns the name that users write. */
    public static String nameOf(MessageFormat format) {
        return format.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static boolean isAvro(MessageFormat format) {
        return format == MessageFormat.AVRO || format == MessageFormat.DEBEZIUM_AVRO;
    }

    public static boolean isDebezium(MessageFormat format) {
        return format.name().startsWith("DEBEZIUM");
    }

    /** Tells whether its consumers know our markers. Those of the others are sent a deletion for each row that is gone. */
    public static boolean hasMarkers(MessageFormat format) {
        return format == MessageFormat.JSON || format == MessageFormat.AVRO;
    }
}
