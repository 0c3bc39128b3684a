package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.retry.IntervalFunction;
import com.hazelcast.jet.retry.RetryStrategies;
import io.jetcdc.CdcException;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which failures to connect are retried, and which stop the job. */
public interface ConnectionContract extends Contract {

    @Override
    SqlSubject subject();

    @Test
    default void wrongPasswordFailsTheJobWithoutARetryAndIsNotShown() {
        load(ITEMS, 1);
        Gate gate = new Gate(1);
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(gate.guard(subject()
                        .source()
                        .setDatabasePassword("not-the-secret")
                        .setReconnectBehavior(RetryStrategies.indefinitely(10))
                        .build()))
                .withoutTimestamps()
                .writeTo(Sinks.noop());

        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            assertThat(Contract.messages(job.awaitFailure()))
                    .contains(CdcException.class.getName(), subject().sql().user(), "Remedy")
                    .doesNotContain("not-the-secret");
        }
        assertThat(gate.reconnects()).isZero();
    }

    @Test
    default void serverThatWasNeverReachedStopsTheSource() {
        subject().proxy().cut();

        try (Tap tap = new Tap(subject().source())) {
            assertThatThrownBy(tap::takeSnapshot)
                    .isInstanceOf(CdcException.class)
                    .hasMessageContainingAll("" + subject().proxy().port(), "setReconnectBehavior");
        }
    }

    @Test
    default void chosenStrategyWaitsForTheServerAndGivesUpAtItsLimit() {
        load(ITEMS, 1);
        subject().proxy().cut();
        Gate gate = new Gate(1);
        var patient = subject().source().setReconnectBehavior(RetryStrategies.indefinitely(10));
        try (Tap tap = new Tap(gate.guard(patient.build()))) {
            tap.readUntil("attempts to connect", () -> gate.reconnects() >= 2);
            subject().restoreNetwork();
            assertThat(Contract.events(tap.takeSnapshot())).isEqualTo(List.of("SYNC items 1"));
        }

        var impatient = RetryStrategies.custom()
                .intervalFunction(IntervalFunction.constant(10))
                .maxAttempts(3)
                .build();
        try (Tap tap = new Tap(subject().source().setReconnectBehavior(impatient))) {
            tap.takeSnapshot();
            subject().proxy().cut();
            assertThatThrownBy(() -> tap.take(1)).hasMessageContaining("Gave up after 3 attempts");
        }
    }
}
