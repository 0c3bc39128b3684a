package io.jetcdc.testkit.contract.fault;

import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.logging.ILogger;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collection;

/** Breaks the hand-over: its views deny having seen any transaction, so nothing is dropped from the log. */
record BlindDialect<P>(Dialect<P> real) implements Dialect<P> {

    static StreamSource<ChangeRecord> blind(StreamSource<ChangeRecord> source) {
        return CdcSources.of(source.name(), blind((SqlCapture<?>) CdcSources.captureOf(source)));
    }

    private static <P> SqlCapture<P> blind(SqlCapture<P> capture) {
        return new SqlCapture<>(capture.settings(), new BlindDialect<>(capture.dialect()));
    }

    @Override
    @SuppressWarnings("unchecked")
    public Database<P> open(ILogger logger) {
        Database<P> database = real.open(logger);
        // A database knows only view points of its own making, so it gets those back.
        return (Database<P>) Proxy.newProxyInstance(
                Database.class.getClassLoader(), new Class<?>[] {Database.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("requireHistoryOf")) {
                        arguments[0] = ((Collection<?>) arguments[0])
                                .stream()
                                        .map(view -> view instanceof Blind<?> blind ? blind.point() : view)
                                        .toList();
                    }
                    try {
                        return method.invoke(database, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    @Override
    public byte[] encode(P position) {
        return real.encode(position);
    }

    @Override
    public P decode(byte[] position) {
        return real.decode(position);
    }

    @Override
    public P narrow(P position, TableId table) {
        return real.narrow(position, table);
    }

    @Override
    public ViewPoint<P> parseViewPoint(String text) {
        return new Blind<>(real.parseViewPoint(text));
    }

    private record Blind<P>(ViewPoint<P> point) implements ViewPoint<P> {
        @Override
        public boolean saw(Transaction<P> transaction) {
            return false;
        }

        @Override
        public boolean isBehind(P position) {
            return point.isBehind(position);
        }

        @Override
        public String text() {
            return point.text();
        }
    }
}
