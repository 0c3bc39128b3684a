package io.jetcdc.testkit.contract.cases;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;

/** Runs each case of a file in a database of its own. A case may stop only where its {@link Right} says so. */
public abstract class CaseSuite {

    protected abstract SqlSubject open();

    /** Returns the file's name as a resource. */
    protected abstract String file();

    /** Returns what is right beyond equal rows, by case. */
    protected abstract Map<String, Right> rights();

    protected abstract Oracle oracle(TestDatabase db) throws SQLException;

    /** Moves new sessions to UTC-03:30 until the result is closed. */
    protected abstract AutoCloseable moveTimeZone(TestDatabase db);

    /** Returns what the connection that makes a case's changes must run first. */
    protected List<String> sessionSetUp() {
        return List.of();
    }

    /** Tells whether this server knows the SQL of a case. */
    protected boolean canRun(String name) {
        return true;
    }

    /** Tells whether the cases run on Debezium, where each must end with equal rows or name the direct engine. */
    protected boolean onDebezium() {
        return false;
    }

    /** {@code -Djetcdc.case} takes a regular expression of the cases to run. */
    @TestFactory
    final Stream<DynamicTest> cases() throws IOException {
        List<Case> cases;
        try (InputStream in = requireNonNull(getClass().getResourceAsStream(file()), file())) {
            cases = Case.parseAll(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
        Map<String, Right> rights = rights();
        assertThat(cases.stream().map(Case::name)).containsAll(rights.keySet());
        return cases.stream()
                .filter(each -> canRun(each.name()) && each.name().matches(System.getProperty("jetcdc.case", ".*")))
                .flatMap(each -> {
                    Right right = rights.getOrDefault(each.name(), Right.equalRows());
                    return right.variations.stream()
                            .filter(variation -> !onDebezium()
                                    || variation == Variation.PLAIN
                                    || variation == Variation.STOPPED_DURING_CHANGES)
                            .map(variation -> DynamicTest.dynamicTest(
                                    each.name() + " " + variation, () -> run(each, right, variation)));
                });
    }

    private void run(Case each, Right right, Variation variation) throws Exception {
        TimeZone usual = TimeZone.getDefault();
        boolean moved = variation == Variation.OTHER_TIME_ZONES;
        try (SqlSubject subject = open();
                AutoCloseable ignored = moved ? moveTimeZone(subject.sql()) : () -> {}) {
            TimeZone.setDefault(moved ? TimeZone.getTimeZone("Europe/Berlin") : usual);
            new CaseRun(this, subject, each, right, variation).run();
        } catch (TestAbortedException skipped) {
            throw skipped;
        } catch (RuntimeException | SQLException | AssertionError e) {
            // Build tools report a dynamic test by its number.
            throw new AssertionError(each.name() + " " + variation + ": " + e.getMessage(), e);
        } finally {
            TimeZone.setDefault(usual);
        }
    }
}
