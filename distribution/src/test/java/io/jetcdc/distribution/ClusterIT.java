package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.distribution.Installation.Run;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Member processes that have only the jars that they need, and a job jar that has none. */
class ClusterIT {

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgres"})
    void submittedJobsOfBothEnginesFillMapsOnTwoMembers(String kind) throws Exception {
        try (TestDatabase database = Servers.customers(Servers.of(kind));
                Installation installation = Installation.ofJetCdc(folder)) {
            installation.keepOnly("core", kind, "debezium");
            String first = Integer.toString(Ports.free());
            String address = Ports.HOST + ":" + first;
            Run one = installation.start("", "member", "--cluster-name", kind, "--port", first);
            one.prints("is STARTED");
            Run two = installation.start(
                    "", "member", "--cluster-name", kind, "--port", "" + Ports.free(), "--join", address);
            two.prints("is STARTED");

            List<String> submit = List.of(
                    "submit",
                    "--cluster",
                    kind + "@" + address,
                    CustomerMaps.jobJar(folder).toString());
            assertThat(installation
                            .start("", CustomerMaps.arguments(submit, kind, database))
                            .exitsWith(0)
                            .out())
                    .contains("Job DIRECT is ", "Job DEBEZIUM is ");
            CustomerMaps.assertFollow(database, kind, address, 2);
            assertThat(one.err() + two.err())
                    .as("the members' logs, with Debezium's")
                    .contains("ConnectorTask")
                    .doesNotContain(database.password());
        }
    }

    @Test
    void submitSaysWhereItLookedForTheCluster() throws Exception {
        try (Installation installation = Installation.ofJetCdc(folder)) {
            String address = Ports.HOST + ":" + Ports.free();
            String jar = CustomerMaps.jobJar(folder).toString();
            assertThat(installation
                            .start("", "submit", "--cluster", address, jar)
                            .exitsWith(1)
                            .err())
                    .contains("No cluster named 'dev' answers at " + address)
                    .hasLineCount(1);
        }
    }
}
