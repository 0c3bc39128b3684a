package io.jetcdc.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.testkit.server.Golden;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens what jobs of the first release saved on real servers, in {@code JobUpgradeIT}. */
class ReleasedStateTest {

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb", "postgres"})
    void aJobThatStreamedHasItsTablesAndNothingToRead(String kind) {
        CaptureState<?> state = open(kind, "small");
        assertThat(state.known()).extracting(TableId::table).containsExactlyInAnyOrder("small_a", "small_b");
        assertThat(state.plan().unread()).isEmpty();
        assertThat(state.pending().size()).isZero();
        assertThat(state.mark().sequence()).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb", "postgres"})
    void aJobInItsSnapshotHasTheRangesThatWereReadAndTheRest(String kind) {
        CaptureState<?> state = open(kind, "large");
        assertThat(state.plan().unread())
                .isNotEmpty()
                .allMatch(slot -> slot.table().table().equals("large"));
        Range first = state.plan().tables().values().iterator().next().get(0);
        assertThat(first.view()).isNotNull();
        assertThat((Integer) first.upTo()[0]).isBetween(1_000, 199_000);
    }

    private static CaptureState<?> open(String kind, String job) {
        SqlSourceBuilder<?> builder = kind.equals("postgres")
                ? PostgresCdcSources.postgres(job).setDatabaseName("any")
                : MySqlCdcSources.mysql(job);
        builder.setDatabaseAddress("127.0.0.1").setDatabaseUser("any").setDatabasePassword("any");
        List<byte[]> saved = Golden.text("released-" + kind + "-" + job + ".hex")
                .lines()
                .map(HexFormat.of()::parseHex)
                .toList();
        return Checkpoint.merge(
                ((SqlCapture<?>) CdcSources.captureOf(builder.build())).dialect(), saved, NameFilter.ALL);
    }
}
