package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastException;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.Secrets;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Words failures for a terminal. */
final class FailureText {

    private FailureText() {}

    /** Returns the message that explains the failure, without the layers that only passed it on. */
    static String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && isWrapper(cause)) {
            cause = cause.getCause();
        }
        boolean written = cause instanceof CdcException
                || cause instanceof HazelcastException
                || cause instanceof IllegalArgumentException
                || cause instanceof IllegalStateException;
        return withoutPasswords(written && cause.getMessage() != null ? cause.getMessage() : cause.toString());
    }

    /** Masks a password in a URL, which a message about misplaced arguments would otherwise repeat. */
    static String withoutPasswords(String message) {
        return Secrets.hide(message);
    }

    private static boolean isWrapper(Throwable failure) {
        return failure instanceof CompletionException
                || failure instanceof ExecutionException
                || failure instanceof InvocationTargetException
                || (failure instanceof HazelcastException && !(failure instanceof CdcException));
    }
}
