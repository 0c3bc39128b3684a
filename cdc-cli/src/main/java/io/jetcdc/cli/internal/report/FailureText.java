package io.jetcdc.cli.internal.report;

import com.hazelcast.core.HazelcastException;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.url.OperatorWording;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Words failures for an operator. */
public final class FailureText {

    private FailureText() {}

    /** Returns the message that explains the failure, without the layers that only passed it on. */
    public static String describe(Throwable failure) {
        return OperatorWording.of(describeInJava(failure));
    }

    /** Does the same for a user's own job, whose remedies are setters. */
    public static String describeInJava(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && isWrapper(cause)) {
            cause = cause.getCause();
        }
        boolean written = cause instanceof CdcException
                || cause instanceof HazelcastException
                || cause instanceof IllegalArgumentException
                || cause instanceof IllegalStateException;
        return OperatorWording.unwrapped(written && cause.getMessage() != null ? cause.getMessage() : cause.toString());
    }

    private static boolean isWrapper(Throwable failure) {
        return failure instanceof CompletionException
                || failure instanceof ExecutionException
                || failure instanceof InvocationTargetException
                || (failure instanceof HazelcastException && !(failure instanceof CdcException));
    }
}
