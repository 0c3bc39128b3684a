package io.jetcdc.kafka;

import static io.jetcdc.testkit.contract.Wait.PATIENCE;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.List;
import java.util.concurrent.TimeoutException;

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

    static ChangeLog changeLog(String name, TestDatabase db, String... tables) {
        String scheme = db.server() instanceof PostgresServer ? "postgres" : "mysql";
        String url = "%s://%s@%s:%d/%s".formatted(scheme, db.user(), db.host(), db.port(), db.name());
        return ChangeLog.of(name, url, tables).withPassword(db.password()).with("checkpoint-interval-ms", "100");
    }

    static void catchUp(ChangeLogs logs, String name) throws Exception {
        try {
            logs.control(name).awaitCaughtUp(PATIENCE);
        } catch (TimeoutException e) {
            throw new AssertionError(logs.info(name).toString(), e);
        }
    }

    static List<String> describe(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> record.operation() + " " + record.value().toJson())
                .toList();
    }
}
