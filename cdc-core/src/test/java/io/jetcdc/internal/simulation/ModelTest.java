package io.jetcdc.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs thousands of {@link History histories}. {@code -Djetcdc.seed=N -Djetcdc.histories=1} repeats the one that a failure
 * names.
 */
class ModelTest {
    private static final long SEED = Long.getLong("jetcdc.seed", 1);
    private static final int HISTORIES = Integer.getInteger("jetcdc.histories", 3_000);

    @Test
    void mapEqualsTheTablesAfterEveryHistory() {
        List<String> failures = LongStream.range(SEED, SEED + HISTORIES)
                .parallel()
                .mapToObj(seed -> failureOf(seed, History.Weakness.NONE))
                .flatMap(Optional::stream)
                .toList();

        assertThat(failures.stream()
                        .sorted(Comparator.comparingInt(String::length))
                        .limit(9))
                .as("%d failures", failures.size())
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void findsTheFaultsOfASinkWithoutOneOfItsDefences(History.Weakness weakness) {
        assertThat(LongStream.range(1, 3_000)
                        .filter(seed -> failureOf(seed, weakness).isPresent())
                        .findFirst())
                .isPresent();
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        for (long seed = 1; seed <= 30; seed++) {
            History first = new History(seed, History.Weakness.NONE);
            History second = new History(seed, History.Weakness.NONE);
            first.run();
            second.run();

            assertThat(second.story() + second.nanos).isEqualTo(first.story() + first.nanos);
        }
    }

    private static Optional<String> failureOf(long seed, History.Weakness weakness) {
        History history = new History(seed, weakness);
        try {
            history.run();
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String where = cause instanceof AssertionError
                    ? ""
                    : " at " + List.of(cause.getStackTrace()).subList(0, 4);
            return Optional.of("\nSeed " + seed + ", " + history.story() + "\n" + cause + where);
        }
    }
}
