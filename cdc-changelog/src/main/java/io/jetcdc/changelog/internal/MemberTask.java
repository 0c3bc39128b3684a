package io.jetcdc.changelog.internal;

import com.hazelcast.cluster.memberselector.MemberSelectors;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.core.IExecutorService;
import com.hazelcast.core.MemberLeftException;
import com.hazelcast.function.ConsumerEx;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.spi.exception.TargetNotMemberException;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.url.OperatorWording;
import java.io.Serializable;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Has members do some work, since the caller may reach neither the database nor Kafka, and has no keys. */
final class MemberTask<T> implements Callable<MemberTask.Outcome<T>>, HazelcastInstanceAware, Serializable {
    private static final long serialVersionUID = 2L;

    /** A failure travels as text, because a client cannot rebuild every exception. */
    record Outcome<T>(@Nullable T result, CdcException.Kind kind, String problem, String remedy)
            implements Serializable {}

    private final FunctionEx<HazelcastInstance, T> work;
    private transient @Nullable HazelcastInstance member;

    private MemberTask(FunctionEx<HazelcastInstance, T> work) {
        this.work = work;
    }

    /** Runs work on the member that a change log's name belongs to. */
    static <T> T run(HazelcastInstance instance, String name, FunctionEx<HazelcastInstance, T> work)
            throws InterruptedException {
        try {
            return resultOf(instance.getExecutorService("jet-cdc").submitToKeyOwner(new MemberTask<>(work), name));
        } catch (ExecutionException e) {
            throw unable(e);
        }
    }

    /** Runs short work on every member that can run jobs, apart from those that leave meanwhile. */
    static void runOnAll(HazelcastInstance instance, ConsumerEx<HazelcastInstance> work) throws InterruptedException {
        // An executor of its own, as the work of the other may wait for this.
        IExecutorService executor = instance.getExecutorService("jet-cdc-members");
        MemberTask<Boolean> task = new MemberTask<>(member -> {
            work.accept(member);
            return true;
        });
        for (Future<Outcome<Boolean>> future : executor.submitToMembers(task, MemberSelectors.DATA_MEMBER_SELECTOR)
                .values()) {
            try {
                resultOf(future);
            } catch (ExecutionException e) {
                if (!hasLeft(e) && !hasLeft(e.getCause())) {
                    throw unable(e);
                }
            }
        }
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance member) {
        this.member = member;
    }

    @Override
    public Outcome<T> call() {
        try {
            return new Outcome<>(work.apply(Objects.requireNonNull(member)), CdcException.Kind.OTHER, "", "");
        } catch (CdcException e) {
            return new Outcome<>(null, e.kind(), e.problem(), e.remedy());
        } catch (RuntimeException e) {
            String problem = e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : e.toString();
            return new Outcome<>(null, CdcException.Kind.OTHER, problem, "");
        }
    }

    private static <T> T resultOf(Future<Outcome<T>> future) throws InterruptedException, ExecutionException {
        Outcome<T> outcome = future.get();
        T result = outcome.result;
        if (result == null) {
            throw new CdcException(
                    outcome.kind, OperatorWording.of(outcome.problem), OperatorWording.of(outcome.remedy));
        }
        return result;
    }

    private static boolean hasLeft(@Nullable Throwable failure) {
        return failure instanceof MemberLeftException || failure instanceof TargetNotMemberException;
    }

    private static CdcException unable(ExecutionException e) {
        return new CdcException(
                "A member could not do its part: " + Objects.requireNonNullElse(e.getCause(), e)
                        + ". Every member needs the jars jet-cdc-core, jet-cdc-changelog, the database's and, for Kafka,"
                        + " jet-cdc-kafka, of the same release as the caller",
                e);
    }
}
