package io.jetcdc.internal.runtime.store;

import com.hazelcast.client.HazelcastClientOfflineException;
import com.hazelcast.core.OperationTimeoutException;
import com.hazelcast.query.QueryException;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.exception.TargetDisconnectedException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Tells the failures of a call to Hazelcast that end when its cluster has regrouped. */
public final class ClusterFailures {
    private ClusterFailures() {}

    /** Waits for a call, and throws its failure unwrapped, for Jet to tell a lost member from the rest. */
    public static void await(CompletableFuture<?> call) {
        try {
            call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    public static boolean isPassing(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof RetryableException
                        || cause instanceof TargetDisconnectedException
                        || cause instanceof HazelcastClientOfflineException
                        || cause instanceof OperationTimeoutException
                        || cause instanceof QueryException);
    }
}
