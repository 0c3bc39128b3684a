package io.jetcdc.internal.simulation;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.sink.SteppedSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * One execution of a job as Jet runs it: any record may overtake another, but none a barrier, and each processor meets
 * a barrier and its commit at a moment of its own.
 */
final class Execution {
    /** The sink of a job without checkpoints relies on such a bound. */
    private static final long LONGEST_JOURNEY_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    final MemoryJob job;
    final String id;
    final Random random;
    final LongSupplier clock;
    final List<SteppedSource> sources = new ArrayList<>();
    int commits;

    private final History history;
    private final List<SteppedSink> sinks = new ArrayList<>();
    private final List<Message> inFlight = new ArrayList<>();
    private final int[] sinkBarriers;
    private final List<Runnable> secondPhase = new ArrayList<>();
    private Map<String, List<byte[]>> sourceStates = new HashMap<>();
    private List<byte[]> sinkState = new ArrayList<>();
    private int started;

    private record Message(ChangeRecord record, int barriers, int sink, long sentAt) {}

    Execution(History history, MemoryJob job, String id) {
        this.history = history;
        this.job = job;
        this.id = id;
        this.random = history.random;
        this.clock = () -> history.nanos;
        int readers = 1 + random.nextInt(2);
        history.servers.forEach((name, server) -> {
            for (int index = 0; index < readers; index++) {
                sources.add(new SteppedSource(this, name, server, index, readers, history.kept.get(name)));
            }
        });
        sinkBarriers = new int[1 + random.nextInt(3)];
        for (int index = 0; index < sinkBarriers.length; index++) {
            sinks.add(new SteppedSink(
                    job, history.cluster, history.sink, id, index, sinkBarriers.length, clock, job.sinkState));
        }
    }

    void send(ChangeRecord emitted, int barriers) {
        ChangeRecord record = history.onTheWay(emitted);
        inFlight.add(new Message(
                record,
                barriers,
                SteppedSink.processorOf(record, history.cluster, history.sink, sinks.size()),
                history.nanos));
    }

    /** Lets some of what can happen next happen. */
    void step() {
        sources.stream().filter(source -> random.nextInt(3) > 0).forEach(SteppedSource::step);
        Collections.shuffle(inFlight, random);
        boolean unchecked = job.guarantee == ProcessingGuarantee.NONE;
        for (Message message : List.copyOf(inFlight)) {
            boolean held =
                    job.guarantee == ProcessingGuarantee.EXACTLY_ONCE && message.barriers > sinkBarriers[message.sink];
            if (!held
                    && (random.nextInt(3) > 0
                            || (unchecked && history.nanos - message.sentAt > LONGEST_JOURNEY_NANOS))) {
                inFlight.removeIf(other -> other == message);
                sinks.get(message.sink).apply(message.record);
            }
        }
        sinks.stream().filter(sink -> unchecked || random.nextInt(3) > 0).forEach(SteppedSink::advance);
        if (!unchecked) {
            checkpoint();
        }
    }

    boolean isQuiet() {
        return inFlight.isEmpty();
    }

    void end() {
        sources.forEach(SteppedSource::cancel);
    }

    private void checkpoint() {
        for (int i = secondPhase.size() - 1; i >= 0; i--) {
            if (random.nextInt(4) > 0) {
                secondPhase.remove(i).run();
            }
        }
        if (started == commits && secondPhase.isEmpty() && random.nextInt(history.checkpointOdds) == 0) {
            started++;
        }
        for (SteppedSource source : sources) {
            if (source.barriers < started && random.nextInt(4) > 0) {
                sourceStates
                        .computeIfAbsent(source.name, name -> new ArrayList<>())
                        .addAll(source.barrier());
            }
        }
        for (int i = 0; i < sinks.size() && sources.stream().allMatch(source -> source.barriers == started); i++) {
            int sink = i;
            if (sinkBarriers[i] < started
                    && random.nextInt(4) > 0
                    && inFlight.stream().noneMatch(message -> message.sink == sink && message.barriers < started)) {
                sinkState.addAll(sinks.get(i).checkpoint());
                sinkBarriers[i]++;
            }
        }
        if (started > commits && IntStream.of(sinkBarriers).allMatch(barriers -> barriers == started)) {
            commit();
        }
    }

    private void commit() {
        commits++;
        job.sourceStates = sourceStates;
        job.sinkState = sinkState;
        sourceStates = new HashMap<>();
        sinkState = new ArrayList<>();
        sinks.forEach(sink -> secondPhase.add(sink::committed));
        sources.forEach(source -> secondPhase.add(() -> {
            if (source.index == 0 && source.atBarrier != null) {
                history.kept.put(source.name, List.of(source.atBarrier.encode()));
                history.keptBy.put(source.name, job.id);
            }
            source.commit();
        }));
    }
}
