package io.jetcdc.cache.internal.spec;

import com.hazelcast.core.HazelcastJsonValue;
import io.jetcdc.CdcException;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.json.JsonValues;

/** What a map of rejects holds for a row or an entry that does not fit its class. */
public final class Rejects {
    private Rejects() {}

    public static String mapOf(String map) {
        return map + ".rejects";
    }

    public static HazelcastJsonValue of(ParsingException problem, String json) {
        return new HazelcastJsonValue(
                "{\"error\":" + JsonValues.toJson(problem.getMessage()) + ",\"row\":" + json + "}");
    }

    public static CdcException refusal(String map, ParsingException problem) {
        return new CdcException(
                CdcException.Kind.DATA,
                "The map '" + map + "' cannot hold a row. " + problem.getMessage(),
                "correct the class or the row and start the cache again, or call keepRejects() on its builder.",
                problem);
    }
}
