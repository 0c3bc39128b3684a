package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.row.TableSchema;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's keys are spread.
 *
 * @param partitions how many of its partitions are written
 * @param murmur whether by Kafka's own partitioner. Otherwise it is by the hash of format 1, which the topic must keep
 */
public record KeyPlacement(int partitions, boolean murmur) {
    /** Reads what {@link #code} returned. */
    static KeyPlacement of(int code) {
        return new KeyPlacement(Math.abs(code), code > 0);
    }

    int code() {
        return murmur ? partitions : -partitions;
    }

    int partitionOfKey(byte[] key) {
        return Utils.toPositive(Utils.murmur2(key)) % partitions;
    }

    /** The rows of a table without a key all go to one partition. */
    int partitionOf(TableSchema schema, @Nullable Object[] row, byte @Nullable [] key) {
        if (partitions == 1) {
            return 0;
        }
        if (murmur && key != null && schema.keySize() > 0) {
            return partitionOfKey(key);
        }
        long hash = schema.keySize() == 0 ? schema.id().table().hashCode() : 0;
        for (int n = 0; n < schema.keySize(); n++) {
            hash = (hash + hash(row[schema.keyColumn(n)])) * 0x9E3779B97F4A7C15L;
        }
        return (int) (((hash * 0x9E3779B97F4A7C15L) >>> 33) % partitions);
    }

    private static int hash(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Arrays.hashCode(bytes);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString().hashCode();
        } else if (value instanceof List<?> list) {
            return list.stream().mapToInt(KeyPlacement::hash).reduce(1, (sum, next) -> sum * 31 + next);
        }
        return String.valueOf(value).hashCode();
    }
}
