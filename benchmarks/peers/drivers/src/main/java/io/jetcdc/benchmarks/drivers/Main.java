package io.jetcdc.benchmarks.drivers;

import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;

/** One thread on one connection that knows the table beforehand, keeps no position and survives nothing. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Meter.run(trial -> {
            if (trial.task() == Task.MAP) {
                MapLoader.run(trial);
                return;
            }
            Meter.start();
            Thread reader = new Thread(() -> read(trial), "reader");
            reader.start();
            Meter.finish();
        });
    }

    private static void read(Trial trial) {
        try {
            if (trial.task() == Task.SNAPSHOT && trial.isMySql()) {
                JdbcScan.read(trial, Meter::row);
            } else if (trial.task() == Task.SNAPSHOT) {
                BinaryCopy.read(trial, Meter::row);
            } else if (trial.isMySql()) {
                Binlog.read(trial);
            } else if (trial.get(Trial.Key.VARIANT).equals("copy")) {
                PgOutput.throughCopyOfSlot(trial);
            } else {
                PgOutput.stream(trial);
            }
        } catch (Exception e) {
            Meter.fail(e);
        }
    }
}
