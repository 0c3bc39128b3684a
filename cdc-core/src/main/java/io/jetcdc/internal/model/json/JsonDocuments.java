package io.jetcdc.internal.model.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JSONObjectException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the text of JSON documents. */
public final class JsonDocuments {
    /** The deepest nesting that {@link #parse} follows. */
    public static final int MAX_DEPTH = 200;

    /** The database or the broker has accepted the text, so Jackson's limits of size would only refuse good data. */
    public static final StreamReadConstraints NO_LIMITS = StreamReadConstraints.builder()
            .maxNestingDepth(Integer.MAX_VALUE)
            .maxNumberLength(Integer.MAX_VALUE)
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(NO_LIMITS)
            .build();

    /** Reads trees of plain, mutable maps and lists, with exact numbers. */
    public static final JSON TREES = JSON.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(
                            NO_LIMITS.rebuild().maxNestingDepth(MAX_DEPTH).build())
                    .build())
            .enable(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JSON.Feature.USE_DEFERRED_MAPS, JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS)
            .build();

    /** Reads the value at whose first token a parser stands. */
    public interface ValueReading {
        @Nullable
        Object read(JsonParser parser) throws IOException;
    }

    /** A value that is good JSON, but does not fit what it is read into. */
    public static final class Misfit extends IOException {
        private static final long serialVersionUID = 1L;

        public Misfit(IllegalArgumentException why) {
            super(why.getMessage(), why.getCause());
        }
    }

    private JsonDocuments() {}

    /** Tells whether {@code text} is exactly one JSON value. */
    public static boolean isValid(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Returns the document as maps, lists, strings, booleans and exact numbers.
     *
     * @throws IllegalArgumentException if it is not JSON, or nests deeper than {@link #MAX_DEPTH}
     */
    public static @Nullable Object parse(String text) {
        return parse(text, TREES::anyFrom);
    }

    /** Returns what {@code reading} makes of a document, and fails as {@link #parse(String)} does. */
    public static @Nullable Object parse(String text, ValueReading reading) {
        try (JsonParser parser = TREES.createParser(text)) {
            if (parser.nextToken() == null) {
                throw new IllegalArgumentException("it is empty, which is not JSON");
            }
            Object tree = reading.read(parser);
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("it is not JSON: text follows the document");
            }
            return tree;
        } catch (Misfit e) {
            throw new IllegalArgumentException(e.getMessage(), e.getCause());
        } catch (JSONObjectException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        } catch (StreamConstraintsException e) {
            throw new IllegalArgumentException("it nests more than " + MAX_DEPTH + " deep", e);
        } catch (IOException e) {
            String why = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("it is not JSON: " + why, e);
        }
    }
}
