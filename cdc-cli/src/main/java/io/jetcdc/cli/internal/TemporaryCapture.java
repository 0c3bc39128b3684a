package io.jetcdc.cli.internal;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cli.internal.report.FailureText;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;

/** A running source that drops its slot, publication or stream when it is closed or the JVM is told to end. */
final class TemporaryCapture implements AutoCloseable {

    private final StreamSource<ChangeRecord> source;
    private final StandaloneRun<ChangeRecord> run;
    private final PrintWriter err;
    private volatile boolean closed;

    TemporaryCapture(StreamSource<ChangeRecord> source, PrintWriter err) {
        this.source = source;
        this.err = err;
        this.run = StandaloneRun.start(source);
        // The hook does the work itself: the main thread may be stuck writing to a full pipe.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "clean-up"));
    }

    StandaloneRun<ChangeRecord> run() {
        return run;
    }

    List<ChangeRecord> poll(Duration timeout) {
        try {
            return run.poll(timeout);
        } catch (RuntimeException e) {
            if (closed) {
                return List.of();
            }
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        run.close();
        try {
            CdcSources.captureOf(source).dropServerObjects();
        } catch (RuntimeException e) {
            err.println("jet-cdc: if a slot, publication or stream named after " + source.name()
                    + " exists, drop it by hand. Cleaning up failed: " + FailureText.describe(e));
        }
    }
}
