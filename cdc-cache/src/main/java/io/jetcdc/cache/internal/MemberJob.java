package io.jetcdc.cache.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.ConsumerEx;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.SourceBuilder;
import io.jetcdc.CdcException;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.internal.model.codec.Wire;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Runs work on a member, which unlike a client is sure to reach the database. It is a job, so it has the user's classes. */
final class MemberJob {
    private MemberJob() {}

    static void run(HazelcastInstance instance, JobConfig config, ConsumerEx<HazelcastInstance> work) {
        String key = "failure/" + UUID.randomUUID();
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(SourceBuilder.batch("cache-check", context -> context.hazelcastInstance())
                        .fillBufferFn((member, buffer) -> {
                            attempt(member, key, work);
                            buffer.close();
                        })
                        .build())
                .writeTo(Sinks.noop());
        try {
            instance.getJet()
                    .newJob(pipeline, config.setName(null).setSuspendOnFailure(false))
                    .join();
        } catch (CompletionException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The members cannot run the cache: " + CacheStatuses.firstLines(e),
                    "put the jars of Jet CDC on their class path, and add your own classes with jobConfig(...).",
                    e);
        }
        byte[] failure = CacheRegistry.notes(instance).remove(key);
        if (failure != null) {
            throw Wire.<CdcException>fromBytes(
                    failure,
                    in -> new CdcException(
                            CdcException.Kind.valueOf(Wire.readString(in)), Wire.readString(in), Wire.readString(in)));
        }
    }

    /** Of a job's failure Jet may keep only the stack trace. */
    private static void attempt(HazelcastInstance member, String key, ConsumerEx<HazelcastInstance> work) {
        try {
            work.accept(member);
        } catch (CdcException e) {
            byte[] failure = Wire.toBytes(out -> {
                Wire.writeString(out, e.kind().name());
                Wire.writeString(out, e.problem());
                Wire.writeString(out, e.remedy());
            });
            CacheRegistry.notes(member).set(key, failure, 10, TimeUnit.MINUTES);
        }
    }
}
