package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.definition.Setting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Where a change log writes, and all that differs by that. */
interface Destination {
    static Destination of(ChangeLogSource source) {
        return source.definition().has(Setting.SERVERS) ? new KafkaDestination(source) : new MapDestination(source);
    }

    /** Returns a few words for people, without secrets. */
    String describe();

    Pipeline pipeline();

    /** Tells whether the source's position is kept here, with the data, and not by Jet alone. */
    boolean keepsPosition();

    /** Returns the source's states that are kept here; none for a first start. Runs on a member, like the next three. */
    List<byte[]> savedStates();

    /** Fails if the job could not write here, and creates what it needs. */
    void prepare();

    /** Releases whatever the job that has ended held. */
    void detach();

    /** Deletes all but the data. */
    void remove();

    /** Compares the data with the database; if asked, after mending it. */
    Verification verify(HazelcastInstance instance, Job job, boolean repair, Duration timeout)
            throws InterruptedException, TimeoutException;
}
