package io.jetcdc.kafka.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.utils.ProducerIdAndEpoch;

/**
 * What a checkpoint holds of a sink: the transaction that is to be committed once the checkpoint is complete.
 *
 * <p>Kafka's producer has no call that commits the transaction of a producer which died, so its fields are set by
 * reflection. Nothing trusts the outcome: the {@link CommitRecord} tells whether the transaction was committed.
 *
 * @param number the number of the commit record in that transaction
 */
record PreparedTransaction(long number, long producerId, short epoch) {
    private static final StoredFormat FORMAT = new StoredFormat("The Kafka sink's saved state", 1);
    private static final String IDENTITY = "producerIdAndEpoch";

    /** Describes a producer's open transaction. Since Kafka 4 each transaction has an epoch of its own. */
    static PreparedTransaction of(long number, KafkaProducer<?, ?> producer) {
        try {
            Object manager = manager(producer);
            ProducerIdAndEpoch identity =
                    (ProducerIdAndEpoch) field(manager, IDENTITY).get(manager);
            return new PreparedTransaction(number, identity.producerId, identity.epoch);
        } catch (ReflectiveOperationException e) {
            throw unknownClient(e);
        }
    }

    static PreparedTransaction decode(byte[] bytes) {
        return FORMAT.read(
                bytes, (in, version) -> new PreparedTransaction(in.readLong(), in.readLong(), in.readShort()));
    }

    byte[] encode() {
        return FORMAT.write(out -> {
            out.writeLong(number);
            out.writeLong(producerId);
            out.writeShort(epoch);
        });
    }

    /** Commits the transaction if the broker still has it open. */
    void tryCommit(SinkSettings settings) {
        KafkaProducer<byte[], byte[]> producer = settings.clients().producer(settings.transactionalId());
        try {
            adopt(producer);
            producer.commitTransaction();
        } catch (KafkaException e) {
            boolean ended = KafkaFailures.isFenced(e)
                    || KafkaFailures.has(e, InvalidTxnStateException.class)
                    || KafkaFailures.has(e, InvalidPidMappingException.class);
            if (!ended) {
                throw e;
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private void adopt(KafkaProducer<?, ?> producer) {
        try {
            Object manager = manager(producer);
            Field state = field(manager, "currentState");
            Object open = Arrays.stream(state.getType().getEnumConstants())
                    .filter(constant -> constant.toString().equals("IN_TRANSACTION"))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchFieldException("IN_TRANSACTION"));
            synchronized (manager) {
                field(manager, IDENTITY).set(manager, new ProducerIdAndEpoch(producerId, epoch));
                field(manager, "transactionStarted").set(manager, true);
                state.set(manager, open);
            }
        } catch (ReflectiveOperationException e) {
            throw unknownClient(e);
        }
    }

    private static Object manager(KafkaProducer<?, ?> producer) throws ReflectiveOperationException {
        return field(producer, "transactionManager").get(producer);
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static CdcException unknownClient(ReflectiveOperationException cause) {
        return new CdcException(
                "This version of kafka-clients cannot resume a transaction. Use the one that jet-cdc-kafka depends on",
                cause);
    }
}
