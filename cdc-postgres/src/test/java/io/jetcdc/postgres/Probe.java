package io.jetcdc.postgres;

import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.testkit.contract.Wait;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Drives the dialect step by step, for orders of events that a running source cannot be made to take. */
@SuppressWarnings("unchecked")
final class Probe implements AutoCloseable {
    final Database<Object> database;
    final List<Transaction<Object>> transactions = new ArrayList<>();
    final List<Object[]> updatedRows = new ArrayList<>();
    private final List<String> calls = new ArrayList<>();
    private LogReader<Object> log;

    Probe(PostgresCdcSources.Builder source) {
        database = ((SqlCapture<Object>) CdcSources.captureOf(source.build())).open();
    }

    void beginLog() {
        log = database.openLog(database.begin(false).position());
    }

    /** Reads until a method of the listener has been called so often, and returns the names of all calls. */
    List<String> readUntil(String method, int times) {
        LogListener<Object> listener = (LogListener<Object>) Proxy.newProxyInstance(
                Probe.class.getClassLoader(), new Class<?>[] {LogListener.class}, (self, called, arguments) -> {
                    calls.add(called.getName());
                    if (called.getName().equals("update")) {
                        updatedRows.add((Object[]) arguments[2]);
                    }
                    if (arguments[0] instanceof Transaction<?> transaction) {
                        transactions.add((Transaction<Object>) transaction);
                    }
                    return null;
                });
        Wait.until(method, () -> {
            log.poll(listener, 5);
            return Collections.frequency(calls, method) >= times;
        });
        return calls;
    }

    @Override
    public void close() {
        database.close();
    }
}
