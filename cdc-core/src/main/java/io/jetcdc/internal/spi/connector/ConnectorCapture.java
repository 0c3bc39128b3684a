package io.jetcdc.internal.spi.connector;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * The capture that runs a Debezium connector, on one processor. It holds settings only, so that building a source needs
 * no class of Debezium.
 *
 * @param records whether the items are change records, or else pairs of JSON
 */
public record ConnectorCapture<T>(DebeziumSettings settings, boolean records) implements Capture<T> {
    /** The engine in the jar jet-cdc-debezium, found by {@link ServiceLoader}. */
    public interface Runner {
        void run(DebeziumSettings settings, boolean records, CaptureContext<?> context);

        List<Finding> check(DebeziumSettings settings, boolean records);
    }

    public static Capture<ChangeRecord> ofRecords(DebeziumSettings settings) {
        return new ConnectorCapture<>(settings, true);
    }

    public static Capture<Map.Entry<String, String>> ofJson(DebeziumSettings settings) {
        return new ConnectorCapture<>(settings, false);
    }

    @Override
    public int localParallelism() {
        return 1;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.SINGLE_PROCESSOR);
    }

    @Override
    public void run(CaptureContext<T> context) {
        runner().run(settings, records, context);
    }

    @Override
    public List<Finding> check() {
        return runner().check(settings, records);
    }

    @Override
    public void dropServerObjects() {
        settings.withHooksOfDatabase().hooks().dropServerObjects();
    }

    private Runner runner() {
        return ServiceLoader.load(Runner.class, Runner.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new CdcException(
                                CdcException.Kind.SET_UP,
                                "The source '" + settings.name()
                                        + "' runs on Debezium, which is not on the class path.",
                                "copy the jar jet-cdc-debezium from opt to lib on every member, or add that artifact to your build."));
    }
}
