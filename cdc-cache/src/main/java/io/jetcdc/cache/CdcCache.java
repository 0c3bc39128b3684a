package io.jetcdc.cache;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcControl;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Verification;
import io.jetcdc.cache.internal.CacheJob;
import io.jetcdc.cache.internal.CacheSources;
import io.jetcdc.cache.internal.CacheStatuses;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.cache.internal.spec.TableSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.store.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Tables and {@link View}s in IMaps that stay equal to the database, kept by one Jet job that outlives its caller. It works
 * from a member or a client, on MySQL, MariaDB and PostgreSQL with the direct engine. Only the cache may write to its maps.
 */
public final class CdcCache {
    /** A job reports about twice a second, so its status can trail what a wait has just proved. */
    private static final Duration STATUS_DELAY = Duration.ofSeconds(3);

    private final HazelcastInstance instance;
    private final String name;
    private final CacheJob job;

    private CdcCache(HazelcastInstance instance, String name, CacheJob job) {
        this.instance = instance;
        this.name = name;
        this.job = job;
    }

    /**
     * Starts to define a cache.
     *
     * @param name tells it from the cluster's other caches
     * @param source says how to reach the database, under a name that no other source has; the cache chooses its tables
     *     and where it starts
     */
    public static Builder builder(String name, StreamSource<ChangeRecord> source) {
        return new Builder(Names.of("A cache's name", name), CacheSources.captureOf(source));
    }

    /** Returns the status of a cache, for a reader that knows only its name. One that does not exist is stopped. */
    public static CacheStatus status(HazelcastInstance instance, String name) {
        return CacheStatuses.read(instance, name);
    }

    /** Returns whether the maps can be trusted. It takes a few calls to the cluster, and is up to a second old. */
    public CacheStatus status() {
        return status(instance, name);
    }

    /**
     * Returns when every map is loaded and holds all that was committed before this call.
     *
     * @throws io.jetcdc.CdcException if the cache has stopped, or does meanwhile
     */
    public void awaitCaughtUp(Duration timeout) throws InterruptedException, TimeoutException {
        Deadline deadline = new Deadline(timeout);
        CdcControl.of(instance, job.job()).awaitCaughtUp(timeout);
        Deadline report = new Deadline(Collections.min(List.of(deadline.left(), STATUS_DELAY)));
        while (status().state() != CacheStatus.State.LIVE && !report.left().isZero()) {
            Thread.sleep(20);
        }
    }

    /** Compares each map with the database while writes go on, and changes nothing. Returns the results by map. */
    public Map<String, Verification> verify(Duration timeout) throws InterruptedException, TimeoutException {
        return job.verifier().verify(new Deadline(timeout));
    }

    /** Has every table read again and every view corrected, without emptying a map. Returns what a {@link #verify} then finds. */
    public Map<String, Verification> repair(Duration timeout) throws InterruptedException, TimeoutException {
        Deadline deadline = new Deadline(timeout);
        job.verifier().repair(deadline);
        return verify(deadline.left());
    }

    /** Returns the job that keeps the cache, for its metrics and for {@link CdcControl}. */
    public Job job() {
        return job.job();
    }

    /**
     * Ends the job. The maps stay as they are, and a later start goes on from here. Until then PostgreSQL keeps its log for
     * the cache, so {@link #destroy} one that is not to come back.
     */
    public void stop() {
        job.stop();
    }

    /** Ends the job, and removes the maps, all that was saved, and the source's slot and publication. */
    public void destroy() {
        job.destroy();
    }

    /** The definition of a cache. */
    public static final class Builder {
        private final String name;
        private final SqlCapture<?> capture;
        private final List<TableSpec> tables = new ArrayList<>();
        private final List<ViewSpec> views = new ArrayList<>();
        private Consumer<JobConfig> customizer = config -> {};
        private boolean keepsRejects;
        private String version = "";

        private Builder(String name, SqlCapture<?> capture) {
            this.name = name;
            this.capture = capture;
        }

        /** Adds a table with JSON values, as {@link CachedTable#of(String)} describes it. */
        public Builder table(String table) {
            return table(CachedTable.of(table));
        }

        /** Adds a table with keys and values of your classes. */
        public Builder table(String table, Class<?> keyClass, Class<?> valueClass) {
            return table(CachedTable.of(table, keyClass, valueClass));
        }

        /** Adds a table with a filter, a mapping function or a map of another name. */
        public Builder table(CachedTable<?> table) {
            tables.add(table.spec);
            return this;
        }

        /** Adds a view. Its tables need not be added. */
        public Builder view(View view) {
            views.add(view.spec());
            return this;
        }

        /**
         * Lets the cache go on when a row or an entry of a view does not fit its class, which otherwise stops it. Its entry
         * is removed. For as long as it does not fit, it stands as JSON with the error in a map whose name has
         * {@code .rejects} added.
         */
        public Builder keepRejects() {
            keepsRejects = true;
            return this;
        }

        /**
         * Sets a text whose change has every map rebuilt. A change to your value classes, or to a class in which one of
         * your functions is written, is noticed without it; one to other code that those call is not.
         */
        public Builder version(String version) {
            this.version = Objects.requireNonNull(version, "version");
            return this;
        }

        /** Sets what adds your classes or serializers to the cache's jobs, where the members lack them. */
        public Builder jobConfig(Consumer<JobConfig> customizer) {
            this.customizer = Objects.requireNonNull(customizer, "customizer");
            return this;
        }

        /**
         * Starts the cache, and returns without waiting for its maps. If it runs with this definition, nothing happens. If
         * it has had another, the job is replaced and goes on from its position: maps that are new or defined otherwise are
         * filled or corrected, and maps that are no longer defined are destroyed.
         *
         * @throws io.jetcdc.CdcException if the definition does not fit the database; a running cache then goes on as it was
         */
        public CdcCache start(HazelcastInstance instance) {
            if (tables.isEmpty() && views.isEmpty()) {
                throw new IllegalStateException("The cache '" + name + "' needs a table or a view");
            }
            CacheJob job = new CacheJob(
                    instance,
                    new CacheSpec(name, List.copyOf(tables), List.copyOf(views), keepsRejects, version),
                    capture,
                    customizer);
            job.start();
            return new CdcCache(instance, name, job);
        }
    }
}
