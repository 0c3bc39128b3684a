package io.jetcdc.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.cli.internal.report.FailureText;
import io.jetcdc.internal.spi.Secrets;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Exits with 0 on success, 1 on a failure and 2 on wrong usage. */
@Command(
        name = "jet-cdc",
        description = "Change data capture for Hazelcast Jet.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {

    static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";

    private boolean verbose;

    private Main() {}

    // Loaded on demand: member and submit must work with only the jars of one database.
    private static Map<String, Supplier<Class<?>>> subcommands() {
        Map<String, Supplier<Class<?>>> commands = new LinkedHashMap<>();
        commands.put("check", () -> CheckCommand.class);
        commands.put("tail", () -> TailCommand.class);
        commands.put("member", () -> MemberCommand.class);
        commands.put("submit", () -> SubmitCommand.class);
        commands.put("changelog", () -> ChangeLogCommand.class);
        commands.put("refresh", () -> RefreshCommand.class);
        commands.put("verify", () -> VerifyCommand.class);
        return commands;
    }

    public static void main(String[] args) {
        System.setProperty(LOG_FORMAT, "%1$tF %1$tT %4$s %5$s%6$s%n");
        Logger.getLogger("").setLevel(Level.OFF);
        // JSON is UTF-8 whatever the locale, and unlike System.out this stream reports a closed pipe.
        var stdout = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
        System.exit(run(new PrintWriter(stdout, true), new PrintWriter(System.err, true), args));
    }

    /** Runs a command in this JVM and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        Main main = new Main();
        CommandLine line = new CommandLine(main);
        Map<String, Supplier<Class<?>>> commands = subcommands();
        if (args.length > 0 && commands.containsKey(args[0])) {
            commands.keySet().removeIf(name -> !name.equals(args[0]));
        }
        commands.forEach((name, type) -> line.addSubcommand(name, type.get()));
        // What follows the jar belongs to the job.
        line.setStopAtPositional(commands.size() == 1 && commands.containsKey("submit"));
        int status = line.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, ignored) -> reportUsage(e, err))
                .setExecutionExceptionHandler((e, command, parsed) -> main.reportFailure(e, command, err))
                .execute(args);
        out.flush();
        return status;
    }

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Show the log and stack traces.")
    void setVerbose(boolean verbose) {
        this.verbose = verbose;
        if (verbose) {
            Logger.getLogger("").setLevel(Level.INFO);
        }
    }

    private static int reportUsage(ParameterException e, PrintWriter err) {
        err.println("jet-cdc: " + Secrets.hide(String.valueOf(e.getMessage())));
        if (!UnmatchedArgumentException.printSuggestions(e, err)) {
            e.getCommandLine().usage(err);
        }
        return ExitCode.USAGE;
    }

    private int reportFailure(Exception e, CommandLine command, PrintWriter err) {
        boolean ownJob = command.getCommandName().equals("submit");
        err.println("jet-cdc: " + (ownJob ? FailureText.describeInJava(e) : FailureText.describe(e)));
        if (verbose) {
            e.printStackTrace(err);
        }
        return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"jet-cdc " + (version == null ? "(not packaged)" : version)};
        }
    }
}
