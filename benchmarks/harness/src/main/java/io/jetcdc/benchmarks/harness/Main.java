package io.jetcdc.benchmarks.harness;

import io.jetcdc.benchmarks.harness.report.Page;
import io.jetcdc.benchmarks.harness.rig.Contender;
import io.jetcdc.benchmarks.harness.rig.Product;
import io.jetcdc.benchmarks.harness.rig.Rig;
import io.jetcdc.benchmarks.harness.rig.Settings;
import io.jetcdc.benchmarks.harness.section.Section;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description = "Starts its own servers, measures and prints. With no option it also writes docs/performance.md.")
public final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "SECTION", description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
    private List<Section> sections = new ArrayList<>();

    @Option(names = "--rows", description = "The rows of a snapshot or a backlog: a multiple of 1000.")
    private int rows = Settings.FULL.rows();

    @Option(names = "--runs", description = "The runs of each contender.")
    private int runs = Settings.FULL.runs();

    @Option(names = "--database", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Product> products = new ArrayList<>();

    @Option(names = "--contender", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Contender> contenders = new ArrayList<>();

    @Option(names = "--brief", description = "Run the slow contenders once only, but for Hazelcast CDC when cold.")
    private boolean brief;

    @Option(names = "--profile", description = "Leave a flight recording of each run in benchmarks/target.")
    private boolean profile;

    @Option(names = "--write", description = "Write the page in spite of other options.")
    private boolean write;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() {
        if (rows < 1000 || rows % 1000 != 0 || runs < 1) {
            System.err.println("--rows takes a positive multiple of 1000, and --runs a positive number");
            return CommandLine.ExitCode.USAGE;
        }
        Settings settings = new Settings(
                rows, runs, orAll(products, Product.class), orAll(contenders, Contender.class), brief, profile);
        Page page = new Page(Path.of("docs", "performance.md"), write || settings.equals(Settings.FULL));
        try (Rig rig = new Rig(settings)) {
            for (Section section : sections.isEmpty() ? EnumSet.allOf(Section.class) : new LinkedHashSet<>(sections)) {
                Instant start = Instant.now();
                try {
                    section.run(rig, page);
                } catch (Exception e) {
                    rig.failed("the section " + section, e);
                }
                long seconds = Duration.between(start, Instant.now()).toSeconds();
                System.err.println(section + " took " + seconds + " s");
            }
            rig.failures().forEach(failure -> System.err.println("Failed: " + failure));
            return rig.failures().isEmpty() ? 0 : 1;
        }
    }

    private static <E extends Enum<E>> EnumSet<E> orAll(List<E> chosen, Class<E> type) {
        return chosen.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(chosen);
    }
}
