package io.jetcdc.benchmarks.harness.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String PAGE = "before\n<!-- begin map -->\nold\n<!-- end map -->\nafter\n";

    @TempDir
    Path folder;

    @Test
    void aSampleGivesItsMedianAndRange() {
        assertThat(sample(900_400, 1_234_567, 62_340).in(1000)).isEqualTo("900 (62.3–1,230)");
        assertThat(sample(1, 2, 4, 8)).hasToString("3 (1–8)");
        assertThat(sample()).hasToString("–");
    }

    @Test
    void barsShareOneScaleAndAFailedContenderHasNone() {
        Chart chart = new Chart("title", 1);
        chart.add("snapshot", "fast", sample(100), true);
        chart.add("log", "slow", sample(25), false);
        chart.add("log", "failed", sample(), false);

        assertThat(chart.toSvg()).contains("width=\"460\"", "width=\"115\"").doesNotContain("failed");
    }

    @Test
    void onlyTheRegionOfAPublishedPageChanges() throws IOException {
        Path file = Files.writeString(folder.resolve("page.md"), PAGE);

        new Page(file, false).put("map", "trial");
        assertThat(file).hasContent(PAGE);

        new Page(file, true).put("map", "one", "two");
        assertThat(file).hasContent(PAGE.replace("old", "\none\n\ntwo\n"));
        assertThatIllegalStateException()
                .isThrownBy(() -> new Page(file, true).put("kafka", "three"))
                .withMessageContaining("<!-- begin kafka -->");
    }

    private static Sample sample(double... values) {
        Sample sample = new Sample();
        for (double value : values) {
            sample.add(value);
        }
        return sample;
    }
}
