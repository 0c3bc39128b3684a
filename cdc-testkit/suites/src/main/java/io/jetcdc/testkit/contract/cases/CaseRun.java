package io.jetcdc.testkit.contract.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.Operation;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One case in one variation. */
final class CaseRun {

    private static final int RECORDS_BETWEEN_RESTARTS = 7_000;

    /** A row in this table tells that Debezium has delivered all before it. */
    private static final String END = "the_end";

    private final CaseSuite suite;
    private final SqlSubject subject;
    private final Case theCase;
    private final Right right;
    private final Variation variation;

    CaseRun(CaseSuite suite, SqlSubject subject, Case theCase, Right right, Variation variation) {
        this.suite = suite;
        this.subject = subject;
        this.theCase = theCase;
        this.right = right;
        this.variation = variation;
    }

    void run() throws SQLException {
        subject.sql().execute(theCase.setup().toArray(String[]::new));
        if (hasEndTable()) {
            subject.sql().execute("CREATE TABLE " + END + " (id INT PRIMARY KEY)");
        }
        SqlSourceBuilder<?> builder = subject.source().setSnapshotChunkSize(right.chunkRows);
        tablePatterns()
                .ifPresent(tables -> builder.setTableIncludeList(
                        tables.stream().map(table -> ".*\\." + table).toArray(String[]::new)));
        if (!theCase.excludedColumns().isEmpty()) {
            builder.setColumnExcludeList(theCase.excludedColumns().stream()
                    .map(column -> ".*\\." + column)
                    .toArray(String[]::new));
        }
        theCase.label("user").ifPresent(user -> builder.setDatabaseUser(user).setDatabasePassword("cdc"));
        theCase.label("publication").ifPresent(name -> builder.setCustomProperty("publication.name", name));
        if (suite.onDebezium()) {
            runOnDebezium(builder.setEngine(Engine.DEBEZIUM).build());
            return;
        }
        StreamSource<ChangeRecord> source = builder.build();
        if (!right.stopsWith.isEmpty()) {
            assertThat(theCase.label("may stop")).isPresent();
            assertThatThrownBy(() -> capture(source))
                    .isInstanceOf(CdcException.class)
                    .hasMessageContainingAll(right.stopsWith.toArray(String[]::new));
            return;
        }
        ChunkSpy spy = new ChunkSpy();
        List<ChangeRecord> records = capture(spy.watch(source));

        judge(records, Case.Check::afterChanges);
        Outcome outcome = new Outcome(
                variation,
                records,
                spy.chunks(),
                () -> CdcSources.captureOf(source).check().stream()
                        .filter(finding -> !finding.fatal())
                        .map(Finding::toString)
                        .toList());
        if (theCase.changes().stream().anyMatch(statement -> statement.contains("id + 10"))) {
            assertCopiesEqualOriginals(outcome);
        }
        right.assertions.accept(outcome);
    }

    private boolean hasEndTable() {
        return suite.onDebezium()
                && theCase.label("user").isEmpty()
                && theCase.label("publication").isEmpty();
    }

    private void runOnDebezium(StreamSource<ChangeRecord> source) {
        AtomicReference<Throwable> difference = new AtomicReference<>();
        try (Tap tap = new Tap(source)) {
            tap.takeSnapshot();
            boolean stopped = variation == Variation.STOPPED_DURING_CHANGES;
            if (stopped) {
                tap.close();
            }
            change(stopped);
            if (stopped) {
                tap.restart();
            }
            if (hasEndTable()) {
                subject.sql().execute("INSERT INTO " + END + " VALUES (1)");
                tap.takeBefore(record -> record.table().equals(END));
            }
            tap.readUntil("equal rows or a stop", () -> {
                difference.set(catchThrowable(() -> judge(tap.all(), Case.Check::afterChanges)));
                return difference.get() == null;
            });
        } catch (CdcException stop) {
            if (right.stopsWith.isEmpty()
                    || !right.stopsWith.stream().allMatch(String.valueOf(stop.getMessage())::contains)) {
                assertThat(stop).hasMessageContaining("Engine.DIRECT");
            }
        } catch (AssertionError timeout) {
            throw new AssertionError(Objects.requireNonNullElse(difference.get(), timeout));
        }
    }

    private void change(boolean stopped) {
        // A case sleeps so that a running source sees the state in between.
        subject.sql()
                .execute(Stream.concat(suite.sessionSetUp().stream(), theCase.changes().stream())
                        .filter(statement -> !stopped || !statement.matches("(?i)(SELECT pg_sleep|DO SLEEP)\\(\\d+\\)"))
                        .toArray(String[]::new));
    }

    private List<ChangeRecord> capture(StreamSource<ChangeRecord> source) throws SQLException {
        int rowsFirst = switch (variation) {
            case CHANGES_EARLY_IN_SNAPSHOT -> 3;
            case CHANGES_LATE_IN_SNAPSHOT -> 7;
            default -> 0;
        };
        int restartEvery = switch (variation) {
            case RESTART_AFTER_EACH_RECORD -> 1;
            case RESTART_INSIDE_TRANSACTIONS -> RECORDS_BETWEEN_RESTARTS;
            default -> 0;
        };
        Gate gate = new Gate(rowsFirst > 0 || restartEvery == 1 ? 1 : Integer.MAX_VALUE);
        if (rowsFirst > 0) {
            gate.closeAfter(rowsFirst, Gate.SNAPSHOT_ROW);
        }
        try (Tap tap = new Tap(gate.guard(source))) {
            if (rowsFirst > 0) {
                tap.take(rowsFirst);
            } else {
                tap.catchUp();
                if (right.stopsWith.isEmpty()) {
                    judge(tap.all(), Case.Check::afterSetup);
                }
            }
            boolean stopped = rowsFirst > 0 || variation == Variation.STOPPED_DURING_CHANGES;
            if (stopped) {
                tap.close();
            }
            change(stopped);
            if (stopped) {
                gate.open();
                tap.restart();
                tap.takeSnapshot();
            }
            BooleanSupplier caughtUp = tap.caughtUp();
            while (!caughtUp.getAsBoolean()) {
                int enough = tap.all().size() + Math.max(1, restartEvery);
                tap.readUntil("the changes", () -> tap.all().size() >= enough || caughtUp.getAsBoolean());
                if (restartEvery > 0 && !caughtUp.getAsBoolean()) {
                    tap.restart();
                }
            }
            return List.copyOf(tap.all());
        }
    }

    private Optional<List<String>> tablePatterns() {
        return theCase.label("capture")
                .map(List::of)
                .or(() -> Optional.of(right.tables).filter(tables -> !tables.isEmpty()))
                .map(tables -> hasEndTable()
                        ? Stream.concat(tables.stream(), Stream.of(END)).toList()
                        : tables);
    }

    /** Asserts that the server gives the file's answers, and gives them again with the records' rows for its own. */
    private void judge(List<ChangeRecord> records, Function<Case.Check, List<String>> answer) throws SQLException {
        Copy copy = new Copy(records);
        List<Case.Check> checks = theCase.checks().stream()
                .filter(check -> !answer.apply(check).isEmpty())
                .toList();

        try (Oracle oracle = suite.oracle(subject.sql())) {
            for (Case.Check check : checks) {
                assertThat(oracle.answer(check.query()))
                        .as("the server's own rows")
                        .isEqualTo(answer.apply(check));
            }
            List<Oracle.Name> tables = oracle.tables().stream()
                    .filter(table -> tablePatterns()
                            .map(patterns -> patterns.stream().anyMatch(table.table()::matches))
                            .orElse(true))
                    .toList();
            assertThat(tables.stream().map(Oracle.Name::table)).containsAll(copy.tables());
            for (Oracle.Name table : tables) {
                judge(oracle, table, copy.rows(table.table()));
            }
            for (Case.Check check : checks) {
                assertThat(oracle.answer(check.query())).as("the copy").isEqualTo(respelt(answer.apply(check)));
            }
        }
    }

    private void judge(Oracle oracle, Oracle.Name table, List<Map<String, @Nullable Object>> rows) throws SQLException {
        List<String> written = captured(table, oracle.columns(table, false));
        List<String> generated = captured(table, oracle.columns(table, true));
        assertThat(Stream.concat(written.stream(), generated.stream()))
                .as("the columns of %s", table)
                .containsAll(rows.stream().flatMap(row -> row.keySet().stream()).collect(Collectors.toSet()));
        if (!generated.isEmpty()) {
            // The server would compute these anew from the copy's other values.
            List<String> shown =
                    Stream.concat(Stream.of(written.get(0)), generated.stream()).toList();
            assertThat(rows.stream()
                            .map(row -> shown.stream()
                                    .map(column -> Objects.toString(row.get(column), "NULL"))
                                    .collect(Collectors.joining(" | "))))
                    .as("the generated columns of %s", table)
                    .containsExactlyInAnyOrderElementsOf(oracle.contents(table, shown));
        }
        List<String> stored = respelt(oracle.contents(table, written));
        oracle.replace(table, rows);
        assertThat(oracle.contents(table, written)).as("the copy of %s", table).isEqualTo(stored);
    }

    private List<String> captured(Oracle.Name table, List<String> columns) {
        return columns.stream()
                .filter(column -> !theCase.excludedColumns().contains(table.table() + "." + column))
                .toList();
    }

    private List<String> respelt(List<String> lines) {
        return lines.stream().map(right.respelling).toList();
    }

    /** A row copied to {@code id + 10} must come from the log as its original came from the snapshot. */
    private static void assertCopiesEqualOriginals(Outcome outcome) {
        List<ChangeRecord> copies = outcome.changes().stream()
                .filter(record -> record.operation() == Operation.INSERT)
                .toList();
        assertThat(copies).isNotEmpty();
        for (ChangeRecord record : copies) {
            Map<String, @Nullable Object> copy = new HashMap<>(record.value().toMap());
            Object id = copy.remove("id");
            Map<String, @Nullable Object> original =
                    new HashMap<>(outcome.row(new BigInteger(String.valueOf(id)).subtract(BigInteger.TEN)));
            assertThat(id).hasSameClassAs(original.remove("id"));
            assertThat(copy.keySet()).isEqualTo(original.keySet());
            for (String column : new ArrayList<>(copy.keySet())) {
                assertThat(copy.get(column)).as("%s of row %s", column, id).isEqualTo(original.get(column));
            }
        }
    }
}
