package io.jetcdc;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.sink.verify.Comparison;
import io.jetcdc.internal.sink.verify.VerificationSpec;
import io.jetcdc.internal.spi.NameFilter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Compares the map of a {@link CdcSinks} sink with the database, row by row, in parallel Jet batch jobs and while writes
 * go on. A change that is merely on its way is no difference.
 *
 * <p>The job that feeds the map must be running with a processing guarantee, on MySQL, MariaDB or PostgreSQL with
 * {@link Engine#DIRECT}. The map must be fed by its source alone, and the value function must depend on the row alone.
 */
public final class CdcVerifier {
    private final SqlCapture<?> capture;
    private final String mapName;
    private final FunctionEx<? super ChangeRecord, ?> keyFn;
    private final FunctionEx<? super ChangeRecord, ?> valueFn;
    private String tables = ".*";
    private @Nullable String clientXml;
    private SupplierEx<JobConfig> jobConfigs = JobConfig::new;

    private CdcVerifier(
            SqlCapture<?> capture,
            String mapName,
            FunctionEx<? super ChangeRecord, ?> keyFn,
            FunctionEx<? super ChangeRecord, ?> valueFn) {
        this.capture = capture;
        this.mapName = Objects.requireNonNull(mapName, "mapName");
        this.keyFn = Objects.requireNonNull(keyFn, "keyFn");
        this.valueFn = Objects.requireNonNull(valueFn, "valueFn");
    }

    /**
     * Returns a verifier. It takes a source built as the job's was, and the arguments of the job's sink.
     *
     * @throws IllegalArgumentException if the source is of a kind that cannot be verified
     */
    public static CdcVerifier of(
            StreamSource<ChangeRecord> source,
            String mapName,
            FunctionEx<? super ChangeRecord, ?> keyFn,
            FunctionEx<? super ChangeRecord, ?> valueFn) {
        if (!(CdcSources.captureOf(source) instanceof SqlCapture<?> capture)) {
            throw new IllegalArgumentException(
                    "Only MySQL, MariaDB and PostgreSQL sources on Engine.DIRECT can be verified");
        }
        return new CdcVerifier(capture, mapName, keyFn, valueFn);
    }

    /** Names the tables that feed the map, as in an include list, where the pipeline sends it only some of the source's. */
    public CdcVerifier setTables(String tablePattern) {
        NameFilter.compile("The table pattern", tablePattern);
        tables = tablePattern;
        return this;
    }

    /** Sets the cluster of the map, as for {@link CdcSinks#remoteMap}. */
    public CdcVerifier setRemoteCluster(ClientConfig clientConfig) {
        clientXml = JetInternals.toXml(clientConfig);
        return this;
    }

    /** Sets what configures each batch job, for members that need the classes of the functions added. */
    public CdcVerifier setJobConfig(SupplierEx<JobConfig> jobConfigs) {
        this.jobConfigs = Objects.requireNonNull(jobConfigs, "jobConfigs");
        return this;
    }

    /** Returns how the map that {@code job} feeds differs from the database. Changes nothing. */
    public Verification verify(HazelcastInstance instance, Job job, Duration timeout)
            throws InterruptedException, TimeoutException {
        NameFilter filter = new NameFilter(NameFilter.compile("The table pattern", tables), List.of());
        VerificationSpec mirror = new VerificationSpec(capture, filter, mapName, clientXml, keyFn, valueFn);
        return new Comparison(instance, job, mirror, jobConfigs, new Deadline(timeout)).run();
    }

    /**
     * Mends the map by a {@linkplain CdcControl#refresh refresh} of its tables, which goes through the job and so cannot
     * race it. Returns the differences that remain.
     */
    public Verification repair(HazelcastInstance instance, Job job, Duration timeout)
            throws InterruptedException, TimeoutException {
        Deadline deadline = new Deadline(timeout);
        CdcControl.of(instance, job).refresh(tables, timeout);
        return verify(instance, job, deadline.left());
    }
}
