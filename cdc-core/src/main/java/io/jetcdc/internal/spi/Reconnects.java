package io.jetcdc.internal.spi;

import com.hazelcast.jet.retry.IntervalFunction;
import com.hazelcast.jet.retry.RetryStrategies;
import com.hazelcast.jet.retry.RetryStrategy;
import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides, for every source and sink, whether and when a lost connection is tried again. */
public final class Reconnects {
    private static final RetryStrategy DEFAULT = RetryStrategies.custom()
            .intervalFunction(IntervalFunction.exponentialBackoffWithCap(100, 2, 5_000))
            .build();

    private final RetryStrategy strategy;
    private final ILogger logger;
    private final @Nullable CaptureContext<?> context;
    private final int patience;
    private boolean retrying;
    private int attempts;

    /** With no strategy chosen by the user, a server that was never reached is a mistake in the set-up. */
    public Reconnects(@Nullable RetryStrategy chosen, CaptureContext<?> context) {
        this.strategy = chosen == null ? DEFAULT : chosen;
        this.logger = context.logger();
        this.context = context;
        this.patience = Integer.MAX_VALUE;
        this.retrying = chosen != null || !context.restored().isEmpty();
    }

    /** For a processor, which must not block and so calls {@link #pauseAfter} itself. */
    public Reconnects(ILogger logger) {
        this(logger, Integer.MAX_VALUE);
    }

    /** For work that somebody waits for: after {@code patience} attempts in a row, the failure itself is thrown. */
    public Reconnects(ILogger logger, int patience) {
        this.strategy = DEFAULT;
        this.logger = logger;
        this.context = null;
        this.patience = patience;
        this.retrying = true;
    }

    /** Notes that the server answered, which starts the count of attempts anew. */
    public void succeeded() {
        if (attempts > 0 && context != null) {
            context.reconnected();
        }
        retrying = true;
        attempts = 0;
    }

    /** Runs work that is safe to repeat until it ends without losing the connection. */
    public <T> T retry(Supplier<T> work) {
        while (true) {
            try {
                T result = work.get();
                succeeded();
                return result;
            } catch (ConnectionLostException e) {
                backOff(e);
            }
        }
    }

    /** Waits before the next attempt, or throws if there is to be none. */
    public void backOff(ConnectionLostException failure) {
        CaptureContext<?> capture = Objects.requireNonNull(context);
        capture.checkCancelled();
        Duration pause = pauseAfter(failure);
        capture.count(Metric.RECONNECTS, 1);
        capture.pause(pause);
    }

    /** Returns the time until the next attempt, or throws if there is to be none. */
    public Duration pauseAfter(ConnectionLostException failure) {
        if (attempts >= patience) {
            throw failure;
        } else if (!retrying) {
            throw new CdcException(
                    CdcException.Kind.CONNECTION,
                    failure.problem(),
                    failure.remedy().isEmpty()
                            ? "check the address and the port, and that the server runs; or use setReconnectBehavior to wait for it."
                            : failure.remedy(),
                    failure);
        }
        int limit = strategy.getMaxAttempts();
        if (limit >= 0 && attempts >= limit) {
            throw new CdcException(
                    CdcException.Kind.CONNECTION,
                    "Gave up after " + attempts + " attempts to reconnect, as setReconnectBehavior says: "
                            + failure.problem(),
                    failure.remedy(),
                    failure);
        }
        long millis = strategy.getIntervalFunction().waitAfterAttempt(++attempts);
        logger.warning("Reconnecting in " + millis + " ms: " + failure.getMessage());
        return Duration.ofMillis(millis);
    }
}
