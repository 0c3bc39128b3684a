package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Runs the real capture with the queries of a refresh on the coordinator's thread, at moments that a seed chooses. */
public final class SteppedCapture {
    private SteppedCapture() {}

    public static <P> void run(
            SqlSettings settings, Dialect<P> dialect, CaptureContext<ChangeRecord> context, Random random) {
        if (context.processorIndex() > 0) {
            new SqlCapture<>(settings, dialect).run(context);
            return;
        }
        List<ChunkReader<P>> readers = List.of(
                new ChunkReader<>(new ReconnectingDatabase<>(settings, dialect, context)),
                new ChunkReader<>(new ReconnectingDatabase<>(settings, dialect, context)));
        List<Runnable> queries = new ArrayList<>();
        ChunkReaders<P> pool = new ChunkReaders<>() {
            @Override
            public int size() {
                return readers.size();
            }

            @Override
            public CompletableFuture<Chunk> submit(ChunkRequest<P> request, boolean urgent) {
                CompletableFuture<Chunk> answer = new CompletableFuture<>();
                queries.add(() ->
                        answer.complete(readers.get(random.nextInt(size())).read(request)));
                return answer;
            }

            @Override
            public void await(long millis) {
                while (!queries.isEmpty() && random.nextInt(4) > 0) {
                    queries.remove(random.nextInt(queries.size())).run();
                }
            }
        };
        new Coordinator<>(settings, dialect, context, new ReconnectingDatabase<>(settings, dialect, context), pool)
                .run();
    }
}
