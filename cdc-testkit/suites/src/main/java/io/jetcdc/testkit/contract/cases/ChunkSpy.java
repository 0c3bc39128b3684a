package io.jetcdc.testkit.contract.cases;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.testkit.contract.Spy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Notes how many rows each query of a snapshot gives. Works outside a job only. */
final class ChunkSpy {

    private final List<Integer> chunks = new CopyOnWriteArrayList<>();

    @SuppressWarnings("unchecked")
    StreamSource<ChangeRecord> watch(StreamSource<ChangeRecord> source) {
        SqlCapture<Object> capture = (SqlCapture<Object>) CdcSources.captureOf(source);
        return CdcSources.of(
                source.name(), new SqlCapture<>(capture.settings(), follow(Dialect.class, capture.dialect())));
    }

    List<Integer> chunks() {
        return List.copyOf(chunks);
    }

    /** Follows the calls from a dialect to its databases, and from those to their views. */
    @SuppressWarnings("unchecked")
    private <T> T follow(Class<T> type, Object target) {
        return Spy.of(type, (self, method, arguments) -> {
            if (type == TableView.class && method.getName().equals("read")) {
                AtomicInteger rows = new AtomicInteger();
                int last = arguments.length - 1;
                arguments[last] = ((Consumer<Object>) arguments[last]).andThen(row -> rows.incrementAndGet());
                Spy.forward(target, method, arguments);
                chunks.add(rows.get());
                return null;
            }
            Object result = Spy.forward(target, method, arguments);
            Class<?> returned = method.getReturnType();
            return result != null && (returned == Database.class || returned == TableView.class)
                    ? follow(returned, result)
                    : result;
        });
    }
}
