package io.jetcdc.kafka.internal.client;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/** Decides which of Kafka's failures are temporary, and gives the remedy for the others. */
public final class KafkaFailures {

    private KafkaFailures() {}

    /** Tells whether doing the same again later can succeed. */
    public static boolean isPassing(Throwable failure) {
        return !(failure instanceof CdcException)
                && !isFenced(failure)
                && (has(failure, RetriableException.class)
                        || has(failure, TransactionAbortableException.class)
                        || has(failure, InvalidTxnStateException.class)
                        || has(failure, InvalidPidMappingException.class)
                        || has(failure, OutOfOrderSequenceException.class));
    }

    /** Tells whether the broker no longer counts a producer as the owner of its transaction. */
    public static boolean isFenced(Throwable failure) {
        return has(failure, ProducerFencedException.class) || has(failure, InvalidProducerEpochException.class);
    }

    /** Returns the failure with its remedy; {@code attempt} completes "Cannot ...". */
    public static CdcException explain(String attempt, Clients clients, Throwable failure) {
        if (failure instanceof CdcException explained) {
            return explained;
        }
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof RetriableException)) {
            root = root.getCause();
        }
        String reason = root.getMessage() == null ? root.toString() : root.getMessage();
        String problem = "Cannot " + attempt + " (" + clients + "): " + reason.replaceFirst("\\.?$", ".");
        return isPassing(failure)
                ? new ConnectionLostException(problem, remedy(failure), failure)
                : new CdcException(CdcException.Kind.DESTINATION, problem, remedy(failure), failure);
    }

    public static boolean has(Throwable failure, Class<? extends Throwable> type) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                return true;
            }
        }
        return false;
    }

    private static String remedy(Throwable failure) {
        if (isFenced(failure)) {
            return "if another job writes under this name, give one of the two another. If a checkpoint took longer than "
                    + Clients.TRANSACTION_TIMEOUT + ", raise that.";
        } else if (has(failure, RecordTooLargeException.class)) {
            return "raise the topic's max.message.bytes (above 32 MiB also the properties max.request.size and buffer.memory), or leave the large column out.";
        } else if (has(failure, AuthenticationException.class)) {
            return "check the properties security.protocol, sasl.* and ssl.*";
        } else if (has(failure, AuthorizationException.class)) {
            return "grant the user the rights that the manual lists for topics and the transactional id.";
        } else if (has(failure, TimeoutException.class)) {
            return "check the address, the broker's advertised.listeners and the property security.protocol.";
        }
        return has(failure, ConfigException.class) ? "correct that property." : "";
    }
}
