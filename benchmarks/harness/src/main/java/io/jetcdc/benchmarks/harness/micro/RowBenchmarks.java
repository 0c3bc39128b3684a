package io.jetcdc.benchmarks.harness.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One inserted order, from the database's bytes to each form that a pipeline may want. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class RowBenchmarks {
    private final LoggedOrder logged = new LoggedOrder();
    private final ChangeRecord change = RowChange.of(
            Operation.INSERT,
            logged.schema(),
            null,
            logged.fromPgOutput(),
            1_767_225_600_000L,
            1_000_000,
            new Provenance("", 1, "123456", "0/16B3748", null, null, null, null, 0));
    private final SerializationService serialization = new DefaultSerializationServiceBuilder().build();
    private final Data serialized = serialization.toData(change);

    /** Returns the size of the encoded record, for each step that reads or writes one. */
    public Map<String, Integer> encodedSizes() {
        return Map.of(
                "decodeBinlog", logged.binlogBytes(),
                "decodePgOutput", logged.pgOutputBytes(),
                "toJson", toJson().getBytes(UTF_8).length,
                "serialize", serialized.totalSize(),
                "deserialize", serialized.totalSize());
    }

    @Benchmark
    public @Nullable Object[] decodeBinlog() {
        return logged.fromBinlog();
    }

    @Benchmark
    public @Nullable Object[] decodePgOutput() {
        return logged.fromPgOutput();
    }

    @Benchmark
    public @Nullable Order toObject() {
        return change.value().toObject(Order.class);
    }

    @Benchmark
    public Map<String, @Nullable Object> toMap() {
        return change.value().toMap();
    }

    @Benchmark
    public String toJson() {
        return change.toJson();
    }

    @Benchmark
    public Data serialize() {
        return serialization.toData(change);
    }

    @Benchmark
    public ChangeRecord deserialize() {
        return serialization.toObject(serialized);
    }
}
