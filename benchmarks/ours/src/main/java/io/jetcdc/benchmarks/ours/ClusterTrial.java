package io.jetcdc.benchmarks.ours;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.metrics.JobMetrics;
import com.hazelcast.jet.core.metrics.Measurement;
import com.hazelcast.jet.core.metrics.MetricNames;
import com.hazelcast.jet.core.metrics.MetricTags;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A snapshot into a map on three members of one JVM: who does the work, and what crosses between them. */
final class ClusterTrial {

    private static final int MEMBERS = 3;

    private ClusterTrial() {}

    static JetTrial start() {
        List<HazelcastInstance> members = new ArrayList<>();
        List<String> first = new ArrayList<>();
        while (members.size() < MEMBERS) {
            Config config = Loopback.member("bench", 0, first);
            config.getNetworkConfig().getJoin().getTcpIpConfig().setEnabled(true);
            config.getMetricsConfig().setCollectionFrequencySeconds(1);
            members.add(Hazelcast.newHazelcastInstance(config));
            first = List.of(Loopback.ADDRESS + ":"
                    + members.get(0).getCluster().getLocalMember().getAddress().getPort());
        }
        return new JetTrial(members.get(0));
    }

    static void run(JetTrial jet, Trial trial) throws InterruptedException {
        jet.toMap(
                trial,
                Sources.of(trial),
                CdcSinks.map(
                        JetTrial.MAP,
                        Changes::id,
                        (ChangeRecord change) -> JetTrial.metered(Changes.toRow(change, Order.class))));
        Job job = jet.member().getJet().getJobs().get(0);
        JobMetrics metrics = job.getMetrics();
        while (sum(metrics, MetricNames.RECEIVED_COUNT) < trial.rows()
                || sum(metrics, "cdc.records.sync") < trial.rows()) {
            Thread.sleep(200);
            metrics = job.getMetrics();
        }
        Figure.MOST_READ_PERCENT.report(greatestShare(metrics, "cdc.records.sync"));
        Figure.MOST_WRITTEN_PERCENT.report(greatestShare(metrics, MetricNames.RECEIVED_COUNT));
        Figure.BYTES_BETWEEN_MEMBERS.report((double) sum(metrics, MetricNames.DISTRIBUTED_BYTES_OUT) / trial.rows());
    }

    private static long sum(JobMetrics metrics, String name) {
        return metrics.get(name).stream().mapToLong(Measurement::value).sum();
    }

    private static double greatestShare(JobMetrics metrics, String name) {
        Map<String, Long> byMember = metrics.get(name).stream()
                .collect(Collectors.groupingBy(
                        measurement -> measurement.tag(MetricTags.MEMBER), Collectors.summingLong(Measurement::value)));
        return 100.0 * Collections.max(byMember.values()) / sum(metrics, name);
    }
}
