package io.jetcdc.debezium.internal;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.connector.ConnectorCapture;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.List;
import java.util.Map;

/** Runs and checks connectors for the sources of the other modules. */
public final class DebeziumRunner implements ConnectorCapture.Runner {
    @Override
    @SuppressWarnings("unchecked") // The capture's factories tie the items' type to the flag.
    public void run(DebeziumSettings given, boolean records, CaptureContext<?> context) {
        ClassPath.connector(given.connectorClass());
        DebeziumSettings settings = given.withHooksOfDatabase();
        DebeziumState state = ConnectorLoop.startState(context);
        ConnectorOutput output = records
                ? new RecordOutput(settings, state, (CaptureContext<ChangeRecord>) context)
                : new JsonOutput(settings, (CaptureContext<Map.Entry<String, String>>) context);
        new ConnectorLoop(settings, ConnectorProperties.of(settings, records), state, output, context).run();
    }

    @Override
    public List<Finding> check(DebeziumSettings settings, boolean records) {
        ClassPath.connector(settings.connectorClass());
        List<Finding> findings = settings.withHooksOfDatabase().hooks().check();
        if (findings != null) {
            return findings;
        }
        try (ConnectorTask task = new ConnectorTask(
                settings, ConnectorProperties.of(settings, records), new SavedHistory.Entries(List.of()))) {
            return task.problems().stream()
                    .map(problem -> Finding.error(problem, "correct the property, or the server's set-up."))
                    .toList();
        }
    }
}
