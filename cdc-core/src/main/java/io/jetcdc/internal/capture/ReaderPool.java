package io.jetcdc.internal.capture;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hands the queries of a refresh to whichever reader is free, so that the log never waits for one. The readers on the
 * coordinator's member are threads of this pool. Each of the others is a processor that runs {@link #serve}, and has a
 * thread here that speaks for it.
 */
final class ReaderPool<P> implements ChunkReaders<P>, AutoCloseable {
    private static final long REST_MILLIS = 100;

    private final SqlSettings settings;
    private final Dialect<P> dialect;
    private final CaptureContext<?> context;
    private final List<Thread> threads = new ArrayList<>();
    private final Deque<Work<P>> queue = new ArrayDeque<>();
    private final Semaphore answers = new Semaphore(0);
    private volatile @Nullable Throwable failure;

    private record Work<P>(ChunkRequest<P> request, CompletableFuture<Chunk> answer) {}

    ReaderPool(SqlSettings settings, Dialect<P> dialect, CaptureContext<?> context) {
        this.settings = settings;
        this.dialect = dialect;
        this.context = context;
    }

    /** Answers the coordinator's requests on another member, until the job ends. */
    static <P> void serve(
            Dialect<P> dialect, CaptureContext<?> context, ReconnectingDatabase<P> connection, int reader) {
        SnapshotExchange exchange = new SnapshotExchange(context);
        ChunkReader<P> chunks = new ChunkReader<>(connection);
        while (true) {
            byte[] request = context.await(() -> {
                chunks.rest();
                return exchange.take(SnapshotExchange.requestFor(reader));
            });
            Chunk chunk = chunks.read(ChunkCodec.readRequest(dialect, request));
            exchange.publish(SnapshotExchange.chunkOf(reader), ChunkCodec.write(chunk));
        }
    }

    @Override
    public int size() {
        return settings.snapshotConnections();
    }

    @Override
    public synchronized CompletableFuture<Chunk> submit(ChunkRequest<P> request, boolean urgent) {
        for (int reader = threads.size(); reader < size(); reader++) {
            threads.add(start(reader));
        }
        Work<P> work = new Work<>(request, new CompletableFuture<>());
        if (urgent) {
            queue.addFirst(work);
        } else {
            queue.addLast(work);
        }
        notifyAll();
        return work.answer;
    }

    @Override
    public void await(long millis) {
        try {
            if (answers.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
                answers.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
        Throwable thrown = failure;
        if (thrown != null) {
            throw thrown instanceof RuntimeException e ? e : new CdcException("A reader failed: " + thrown, thrown);
        }
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }

    private Thread start(int reader) {
        boolean remote =
                reader < SnapshotPlanner.readers(settings, context) && SnapshotPlanner.isRemote(reader, context);
        Thread thread = new Thread(
                () -> {
                    try {
                        if (remote) {
                            speakFor(reader);
                        } else {
                            readHere();
                        }
                    } catch (InterruptedException | RuntimeException | Error e) {
                        failure = e;
                    }
                },
                Thread.currentThread().getName() + "-reader-" + reader);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void readHere() throws InterruptedException {
        try (ReconnectingDatabase<P> connection = new ReconnectingDatabase<>(settings, dialect, context)) {
            ChunkReader<P> chunks = new ChunkReader<>(connection);
            while (true) {
                Work<P> work = take(request -> true);
                if (work == null) {
                    chunks.rest();
                } else {
                    answer(work, chunks.read(work.request));
                }
            }
        }
    }

    private void speakFor(int reader) throws InterruptedException {
        SnapshotExchange exchange = new SnapshotExchange(context);
        while (true) {
            // A table that has no bounds is too small to be worth the journey.
            Work<P> work = take(request -> request.upTo() != null);
            if (work != null) {
                exchange.publish(SnapshotExchange.requestFor(reader), ChunkCodec.write(dialect, work.request));
                byte[] chunk = context.await(() -> exchange.take(SnapshotExchange.chunkOf(reader)));
                answer(work, ChunkCodec.readChunk(chunk));
            }
        }
    }

    private synchronized @Nullable Work<P> take(Predicate<ChunkRequest<P>> wanted) throws InterruptedException {
        queue.removeIf(work -> work.answer.isDone());
        Work<P> next = queue.stream()
                .filter(work -> wanted.test(work.request))
                .findFirst()
                .orElse(null);
        if (next == null) {
            wait(REST_MILLIS);
        } else {
            queue.removeIf(work -> work.answer == next.answer);
        }
        return next;
    }

    private void answer(Work<P> work, Chunk chunk) {
        work.answer.complete(chunk);
        answers.release();
    }
}
