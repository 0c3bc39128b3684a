package io.jetcdc.benchmarks.ours;

import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;

/** Jet CDC through its public API and with its defaults. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Meter.run(Main::run);
    }

    private static void run(Trial trial) throws Exception {
        JetTrial jet = trial.task() == Task.CLUSTER ? ClusterTrial.start() : new JetTrial();
        Class<? extends Row> type = trial.shape().type();
        switch (trial.task()) {
            case SNAPSHOT, LOG, FOLLOW -> jet.toMeter(trial, Sources.of(trial), change -> Changes.toRow(change, type));
            case FOLLOW_TO_MAP -> WaitTrials.followMap(jet, trial);
            case WAITS -> WaitTrials.waits(jet, trial);
            case CLUSTER -> ClusterTrial.run(jet, trial);
            case MAP, LOG_TO_MAP ->
                jet.toMap(
                        trial,
                        Sources.of(trial),
                        CdcSinks.map(
                                JetTrial.MAP,
                                Changes::id,
                                (ChangeRecord change) -> JetTrial.metered(Changes.toRow(change, type))));
            case KAFKA -> KafkaTrial.run(jet, trial);
            case VIEWS -> ViewTrial.run(jet, trial);
            case RESTART -> StartTrials.restart(jet, trial);
            case MANY_TABLES -> StartTrials.manyTables(jet, trial);
            case REFRESH -> RefreshTrials.atTheSource(jet, trial);
            case REFRESH_MANY -> RefreshTrials.manyTables(jet, trial);
            case LOOKUPS -> LookupTrials.run(jet, trial);
            case CONTROL -> ControlTrial.run(jet, trial);
        }
    }
}
