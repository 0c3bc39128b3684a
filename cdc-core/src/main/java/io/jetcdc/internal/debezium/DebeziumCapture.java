package io.jetcdc.internal.debezium;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import java.util.List;
import java.util.Map;

/** The capture that runs a Debezium connector, on one processor. */
public final class DebeziumCapture<T> implements Capture<T> {
    private static final long serialVersionUID = 1L;

    private final DebeziumSettings settings;
    private final boolean records;

    private DebeziumCapture(DebeziumSettings settings, boolean records) {
        this.settings = settings;
        this.records = records;
    }

    public static Capture<ChangeRecord> ofRecords(DebeziumSettings settings) {
        return new DebeziumCapture<>(settings, true);
    }

    public static Capture<Map.Entry<String, String>> ofJson(DebeziumSettings settings) {
        return new DebeziumCapture<>(settings, false);
    }

    @Override
    public int localParallelism() {
        return 1;
    }

    @Override
    public boolean isSingle() {
        return true;
    }

    @Override
    @SuppressWarnings("unchecked") // The two factories tie T to the flag.
    public void run(CaptureContext<T> context) {
        ClassPath.connector(settings.connectorClass());
        DebeziumSettings settings = this.settings.withHooksOfDatabase();
        DebeziumState state = ConnectorLoop.startState(context);
        Output output = records
                ? new RecordOutput(settings, state, (CaptureContext<ChangeRecord>) context)
                : new JsonOutput(settings, (CaptureContext<Map.Entry<String, String>>) context);
        new ConnectorLoop(settings, settings.forConnector(records), state, output, context).run();
    }

    @Override
    public List<Finding> check() {
        ClassPath.connector(settings.connectorClass());
        List<Finding> findings = settings.withHooksOfDatabase().hooks().check();
        if (findings != null) {
            return findings;
        }
        try (ConnectorTask task =
                new ConnectorTask(settings, settings.forConnector(records), new SavedHistory.Entries(List.of()))) {
            return task.problems().stream()
                    .map(problem -> Finding.error(problem, "correct the property, or the server's set-up."))
                    .toList();
        }
    }

    @Override
    public void dropServerObjects() {
        settings.withHooksOfDatabase().hooks().dropServerObjects();
    }

    ConnectorHooks hooks() {
        return settings.hooks();
    }
}
