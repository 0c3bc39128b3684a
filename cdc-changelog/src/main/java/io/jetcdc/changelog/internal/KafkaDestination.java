package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.definition.KafkaKeys;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.sink.KafkaEndpoints;
import io.jetcdc.kafka.internal.sink.PositionTopic;
import io.jetcdc.kafka.internal.sink.SinkOptions;
import io.jetcdc.kafka.internal.sink.SinkSettings;
import io.jetcdc.kafka.internal.sink.SinkSupplier;
import io.jetcdc.kafka.internal.verify.TopicVerifier;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;

/** Topics, with the position in one more. */
record KafkaDestination(ChangeLogSource source) implements Destination {
    @Override
    public String describe() {
        SinkSettings sink = KafkaKeys.options(source.definition())
                .settings(source.definition().name());
        return "kafka " + sink.clients().servers() + " " + sink.topic().text() + " (" + Formats.nameOf(sink.format())
                + ")";
    }

    @Override
    public Pipeline pipeline() {
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        SinkSettings settings = settings();
        StreamSource<ChangeRecord> records =
                settings.markCommits() ? source.build(Flag.TRANSACTION_ENDS, Flag.XIDS) : source.build();
        StreamStage<Object> items = pipeline.readFrom(
                        CdcSources.withExternalState(records, new PositionTopic(settings)))
                .withoutTimestamps();
        // The sources that have flags leave these updates out themselves.
        if (source.definition().has(Setting.COLUMNS) && !source.capture().has(Capability.COMMANDS)) {
            items = items.filter(item -> !(item instanceof ChangeRecord change
                    && change.operation() == Operation.UPDATE
                    && change.changedColumns().isEmpty()));
        }
        items.writeTo(SinkSupplier.sink(settings, true));
        return pipeline;
    }

    @Override
    public boolean keepsPosition() {
        return true;
    }

    @Override
    public List<byte[]> savedStates() {
        return call(
                "read the position of '" + source.definition().name() + "'",
                settings -> new PositionTopic(settings).statesIfAny());
    }

    @Override
    public void prepare() {
        run("start '" + source.definition().name() + "'", settings -> {
            KafkaEndpoints.reach(settings, Registry.of(settings.clients().resolved()), true)
                    .close();
            new PositionTopic(settings).settle();
        });
    }

    /** An open transaction would hold back the consumers of the topics. */
    @Override
    public void detach() {
        run("end the last transaction", settings -> new PositionTopic(settings).settle());
    }

    @Override
    public void remove() {
        run("delete the position", settings -> new PositionTopic(settings).delete());
    }

    @Override
    public Verification verify(HazelcastInstance instance, Job job, boolean repair, Duration timeout)
            throws InterruptedException, TimeoutException {
        if (!(source.capture() instanceof SqlCapture<?> capture)) {
            throw new CdcException("Only MySQL, MariaDB and PostgreSQL can be verified");
        }
        Deadline deadline = new Deadline(timeout);
        if (repair) {
            CdcControl.of(instance, job).refresh(".*", timeout);
        }
        SinkSettings settings = settings();
        long jobId = job.getId();
        Duration left = deadline.left();
        return MemberTask.run(
                        instance,
                        settings.name(),
                        member -> new TopicVerifier(settings, capture)
                                .run(
                                        CdcControl.of(
                                                member,
                                                Objects.requireNonNull(
                                                        member.getJet().getJob(jobId))),
                                        new Deadline(left)))
                .verification(settings.name());
    }

    private SinkSettings settings() {
        SinkOptions options = KafkaKeys.options(source.definition());
        String name = source.definition().name();
        boolean readsAgain = source.capture().has(Capability.COMMANDS);
        options.markCommits(options.settings(name).format() == MessageFormat.MAXWELL && readsAgain);
        // The sources that can read again notice other columns themselves.
        options.source(
                readsAgain ? "" : source.definition().patterns(Setting.COLUMNS).toString(),
                source.definition().flag(Setting.SNAPSHOT, true));
        return options.settings(name);
    }

    private void run(String attempt, Consumer<SinkSettings> work) {
        call(attempt, settings -> {
            work.accept(settings);
            return true;
        });
    }

    private <T> T call(String attempt, Function<SinkSettings, T> work) {
        SinkSettings settings = settings();
        try {
            return work.apply(settings);
        } catch (KafkaException e) {
            throw KafkaFailures.explain(attempt, settings.clients(), e);
        }
    }
}
