package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.server.Sample;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SakilaTest {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void equalsTheDatabaseByLogAndBySnapshot(Flavor flavor) throws SQLException {
        try (Bench bench = new Bench(flavor).withoutTls()) {
            Tap tap = bench.stream(bench.source());
            Sample.SAKILA.load(bench.db);
            // The script changes the engine of film_text, so that table alone is read instead.
            List<ChangeRecord> logged = tap.catchUp().stream()
                    .filter(record -> !record.key().toMap().isEmpty())
                    .toList();
            List<String> tables =
                    logged.stream().map(ChangeRecord::table).distinct().toList();

            assertThat(tables).hasSize(16);
            assertThat(logged.stream().filter(record -> record.operation() != Operation.INSERT))
                    .allMatch(record -> record.table().equals("film_text"));
            assertThat(logged.size()).isEqualTo(47_273);
            for (String table : tables) {
                RoundTrip.assertEqualsTable(bench.db, table, logged);
            }
            assertThat(Bench.rows(bench.snapshot()).equals(Bench.rows(logged)))
                    .as("the snapshot equals the log")
                    .isTrue();

            bench.db.execute("DELETE FROM rental", "UPDATE staff SET staff_id = staff_id + 10");
            assertThat(tap.catchUp())
                    .as("what follows from foreign keys")
                    .noneMatch(record -> record.operation() == Operation.SYNC);
            assertThat(Bench.rows(bench.snapshot()).equals(Bench.rows(tap.all())))
                    .as("the snapshot equals the log after the cascades")
                    .isTrue();
        }
    }
}
