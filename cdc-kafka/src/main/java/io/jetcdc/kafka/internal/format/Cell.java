package io.jetcdc.kafka.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueReader;
import com.fasterxml.jackson.jr.ob.impl.JSONReader;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value that waits to be told its type. An object or an array keeps its text, so a document stays as it was
 * written and a number loses no digit.
 */
public record Cell(JsonToken token, String text) {
    public static final Cell NULL = new Cell(JsonToken.VALUE_NULL, "null");

    /** PostgreSQL's arrays have up to 6. */
    private static final int MAX_DIMENSIONS = 16;

    // Documents are skipped without recursion, so their depth needs no limit.
    private static final JSON CELLS = JSON.builder(JsonFactory.builder()
                    .streamReadConstraints(JsonDocuments.NO_LIMITS)
                    .build())
            .disable(JSON.Feature.USE_DEFERRED_MAPS, JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS)
            .register(new JacksonJrExtension() {
                @Override
                protected void register(ExtensionContext extensions) {
                    extensions.insertProvider(new ReaderWriterProvider() {
                        @Override
                        public ValueReader findValueReader(JSONReader context, Class<?> type) {
                            return new CellReader();
                        }
                    });
                }
            })
            .build();

    /** Cuts a value out of the text, which is the parser's {@link TextParser}. */
    private static final class CellReader extends ValueReader {
        CellReader() {
            super(Cell.class);
        }

        @Override
        public Cell read(JSONReader reader, JsonParser parser) throws IOException {
            JsonToken token = parser.currentToken();
            if (!token.isStructStart()) {
                return token == JsonToken.VALUE_NULL ? NULL : new Cell(token, parser.getText());
            }
            int from = (int) parser.currentTokenLocation().getCharOffset();
            int to = (int) parser.skipChildren().currentLocation().getCharOffset();
            return new Cell(token, ((TextParser) parser).text.substring(from, to));
        }
    }

    private static final class TextParser extends JsonParserDelegate {
        final String text;

        TextParser(String text) throws IOException {
            super(CELLS.createParser(text.toCharArray()));
            this.text = text;
        }
    }

    /** Reads any JSON value. */
    public static Cell parse(String json) {
        List<Cell> values = new Cell(JsonToken.START_ARRAY, "[" + json + "]").elements();
        expect(values.size() == 1, "one value");
        return values.get(0);
    }

    /** Reads the members of the JSON object that {@code json} must be. */
    public static Map<String, Cell> object(String json) {
        try (JsonParser parser = new TextParser(json)) {
            expect(parser.nextToken() == JsonToken.START_OBJECT, "an object");
            Map<String, Cell> members = CELLS.mapOfFrom(Cell.class, parser);
            expect(parser.nextToken() == null, "one object");
            return members;
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    public boolean isNull() {
        return token == JsonToken.VALUE_NULL;
    }

    /** Tells whether two keys are objects with the same members. */
    public static boolean haveSameNames(byte[] key, byte @Nullable [] other) {
        try {
            return other != null
                    && List.copyOf(object(new String(key, UTF_8)).keySet())
                            .equals(List.copyOf(object(new String(other, UTF_8)).keySet()));
        } catch (ParsingException notJson) {
            return false;
        }
    }

    public String json() {
        return token == JsonToken.VALUE_STRING ? JsonValues.toJson(text) : text;
    }

    public Map<String, Cell> members() {
        expect(token == JsonToken.START_OBJECT, "an object");
        return object(text);
    }

    public List<Cell> elements() {
        expect(token == JsonToken.START_ARRAY, "an array");
        try (JsonParser parser = new TextParser(text)) {
            return CELLS.listOfFrom(Cell.class, parser);
        } catch (IOException e) {
            throw notJson(e);
        }
    }

    List<String> strings() {
        return isNull() ? List.of() : elements().stream().map(Cell::text).toList();
    }

    /** Returns the value as the column's Java type. Text which that type cannot hold, such as a zero date, stays text. */
    public @Nullable Object as(Column column) {
        return as(column.type(), column.array() ? MAX_DIMENSIONS : 0);
    }

    public @Nullable Object as(ValueType type, int dimensions) {
        if (isNull()) {
            return null;
        }
        if (token == JsonToken.START_ARRAY && dimensions > 0) {
            List<@Nullable Object> list = new ArrayList<>();
            elements().forEach(element -> list.add(element.as(type, dimensions - 1)));
            return list;
        }
        try {
            return switch (type) {
                case BOOLEAN -> token.isBoolean() ? token == JsonToken.VALUE_TRUE : text;
                case INT -> Integer.valueOf(text);
                case LONG -> Long.valueOf(text);
                case BIG_INTEGER -> new BigInteger(text);
                case DECIMAL -> new BigDecimal(text);
                case FLOAT -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case STRING, JSON -> text;
                case BYTES -> Base64.getDecoder().decode(text);
                case UUID -> UUID.fromString(text);
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case OFFSET_TIME -> OffsetTime.parse(text);
                case DURATION -> Duration.parse(text);
                case DATE_TIME -> LocalDateTime.parse(text);
                case INSTANT -> Instant.parse(text);
            };
        } catch (IllegalArgumentException | DateTimeParseException beyondTheType) {
            return text;
        }
    }

    private static void expect(boolean found, String what) {
        if (!found) {
            throw new ParsingException("its JSON has something else where " + what + " belongs");
        }
    }

    private static ParsingException notJson(IOException e) {
        String why = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
        return new ParsingException("it is not JSON: " + why, e);
    }
}
