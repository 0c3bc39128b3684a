package io.jetcdc.kafka;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;

final class Fixtures {
    private static TestCluster shared;

    private Fixtures() {}

    static synchronized TestCluster cluster() {
        if (shared == null) {
            shared = newCluster(2);
        }
        return shared;
    }

    /** Adding a change log waits for its metrics. */
    static TestCluster newCluster(int size) {
        return TestCluster.start(size, config -> config.getMetricsConfig().setCollectionFrequencySeconds(1));
    }

    static List<String> describe(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> record.operation() + " " + record.value().toJson())
                .toList();
    }
}
