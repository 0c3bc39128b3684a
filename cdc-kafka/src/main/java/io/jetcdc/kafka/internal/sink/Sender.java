package io.jetcdc.kafka.internal.sink;

import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A producer that begins transactions as they are needed and knows, without blocking, whether all has arrived. */
final class Sender implements AutoCloseable {
    private static final Duration TIME_TO_ABORT = Duration.ofSeconds(2);

    private final Clients clients;
    private final KafkaProducer<byte[], byte[]> producer;
    private final boolean transactional;
    private final Map<String, Callback> callbacks = new HashMap<>();
    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private long sent;
    private boolean inTransaction;
    private boolean prepared;

    Sender(Clients clients, @Nullable String transactionalId) {
        this.clients = clients;
        this.producer = clients.producer(transactionalId);
        this.transactional = transactionalId != null;
    }

    /** Aborts what an earlier producer left open, and stops that producer from writing. */
    void takeOver() {
        producer.initTransactions();
    }

    void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        // Nothing may follow a message that failed.
        checkFailure();
        if (transactional && !inTransaction) {
            producer.beginTransaction();
            inTransaction = true;
        }
        sent++;
        try {
            producer.send(new ProducerRecord<>(topic, partition, key, value, headers), callback(topic));
        } catch (KafkaException | IllegalStateException e) {
            checkFailure();
            throw e;
        }
    }

    boolean inTransaction() {
        return inTransaction;
    }

    /** Tells whether the broker has every message that was sent. */
    boolean isFlushed() {
        boolean flushed = acknowledged.get() == sent;
        checkFailure();
        return flushed;
    }

    /** Waits until the broker has every message. */
    void flush() {
        producer.flush();
        checkFailure();
    }

    void checkFailure() {
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    /** From now on the open transaction outlives this producer. */
    PreparedTransaction prepare(long number) {
        prepared = inTransaction;
        return PreparedTransaction.of(number, producer);
    }

    /** Commits the open transaction, if any; false if the broker did not answer and the call is to be repeated. */
    boolean commit() {
        try {
            if (inTransaction) {
                producer.commitTransaction();
            }
        } catch (TimeoutException e) {
            return false;
        }
        inTransaction = false;
        prepared = false;
        return true;
    }

    /** Goes on with the prepared transaction, whose checkpoint failed. */
    void reopen() {
        prepared = false;
    }

    @Override
    public void close() {
        // An open transaction holds back consumers of its topics until it ends, and a graceful close aborts it.
        producer.close(inTransaction && !prepared ? TIME_TO_ABORT : Duration.ZERO);
    }

    private Callback callback(String topic) {
        Callback callback = callbacks.get(topic);
        if (callback == null) {
            callback = (metadata, e) -> {
                if (e == null) {
                    acknowledged.incrementAndGet();
                } else if (failure.get() == null) {
                    failure.compareAndSet(null, describe(topic, e));
                }
            };
            callbacks.put(topic, callback);
        }
        return callback;
    }

    private RuntimeException describe(String topic, Exception e) {
        if (KafkaFailures.isPassing(e)) {
            return new KafkaException(e);
        }
        return KafkaFailures.explain("write to the topic " + topic, clients, e);
    }
}
