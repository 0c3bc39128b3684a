package io.jetcdc.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestClusterTest {

    @Test
    void dataOutlivesEveryOriginalMember() {
        try (TestCluster cluster = TestCluster.start(2)) {
            Map<Integer, Integer> map = cluster.member().getMap("m");
            IntStream.range(0, 100).forEach(i -> map.put(i, i));
            cluster.kill(cluster.member());
            cluster.addMember();
            cluster.shutDown(cluster.member());
            assertThat(cluster.client().getMap("m").size()).isEqualTo(100);
        }
    }
}
