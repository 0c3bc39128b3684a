package io.jetcdc.benchmarks.harness.rig;

import io.jetcdc.benchmarks.workload.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The servers, each started at first use and shared by the sections. */
public final class Rig implements AutoCloseable {
    private final Settings settings;
    private final Map<Product, Database> databases = new EnumMap<>(Product.class);
    private final List<String> failures = new ArrayList<>();

    public Rig(Settings settings) {
        this.settings = settings;
    }

    public int rows() {
        return settings.rows();
    }

    public int runs() {
        return settings.runs();
    }

    /** Returns the runs of a contender that is slow or serves only as background. */
    public int minorRuns() {
        return settings.brief() ? 1 : runs();
    }

    /** Returns the sentence that goes under a table of medians. */
    public String size() {
        return String.format(Locale.US, "%,d rows. ", rows()) + medians();
    }

    public String medians() {
        return runs() == 1
                ? "One run."
                : "Median and range of " + runs() + " runs"
                        + (minorRuns() < runs() ? "; where a speed has no range, one run." : ".");
    }

    /** Returns the sentence that goes under a table of single runs. */
    public String once() {
        return String.format(Locale.US, "%,d rows; one run.", rows());
    }

    /** Notes that a part of the benchmark failed. The rest goes on. */
    public void failed(String what, Exception cause) {
        cause.printStackTrace();
        failures.add(what);
    }

    public List<String> failures() {
        return List.copyOf(failures);
    }

    public List<Database> databases() {
        return settings.products().stream()
                .map(product -> databases.computeIfAbsent(product, absent -> open(product, false)))
                .toList();
    }

    /** Starts a server, which the caller closes. */
    public static Database open(Product product, boolean tls) {
        return product == Product.MYSQL ? new MySqlDatabase(tls) : new PostgresDatabase(tls);
    }

    /** Returns those of the contenders that the command line has not left out. */
    public List<Contender> chosen(Contender... contenders) {
        return List.of(contenders).stream()
                .filter(settings.contenders()::contains)
                .toList();
    }

    public Run start(Contender contender, Workload workload) throws IOException {
        return new Run(contender, workload, settings.profile());
    }

    /** Runs a contender to its end, and fails unless it saw exactly the workload's rows. */
    public Map<Figure, Double> run(Contender contender, Workload workload) throws IOException, InterruptedException {
        try (Run run = start(contender, workload)) {
            return run.verified();
        }
    }

    @Override
    public void close() {
        databases.values().forEach(Database::close);
    }
}
