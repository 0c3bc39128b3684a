package io.jetcdc.internal.spi.url;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperatorWordingTest {
    private static final Pattern TEXT = Pattern.compile("\"((?:[^\"\\\\\\n]|\\\\.)*+)\"");
    private static final Pattern JAVA_NAME = Pattern.compile("\\bset[A-Z]\\w+|StartMode\\.\\w+");

    /** Messages about what neither a URL nor a change log can set, or which are put together from several parts. */
    private static final Pattern OUT_OF_REACH =
            Pattern.compile("setRequestMappingTable|setProcessingGuarantee|setTables\\b"
                    + "|setEngine\\(Engine.DIRECT|setCustomSnapshotter|DropOnStop|setMasterAddresses|setStart(Position|Time|Mode)"
                    + "|setDatabase(User|Password)|as setReconnectBehavior says|setIncludeSchemaChanges|setExactOldRows"
                    + "|the name that it had|setTableExcludeList\\($");

    @Test
    void noRemedyThatAnOperatorCanMeetNamesJava() throws IOException {
        List<String> messages = new ArrayList<>();
        for (String module : List.of("core", "mysql", "postgres", "yugabyte")) {
            try (Stream<Path> files = Files.walk(Path.of("../cdc-" + module + "/src/main/java"))) {
                for (Path file : files.filter(each -> each.toString().matches(".*(?<!OperatorWording)\\.java"))
                        .toList()) {
                    String code = Files.readString(file)
                            .replaceAll("\"\\s*\\+\\s*\"", "")
                            .replace("'\"'", "");
                    TEXT.matcher(code)
                            .results()
                            .forEach(text -> messages.add(text.group(1).replace("\\\"", "\"")));
                }
            }
        }
        messages.removeIf(JAVA_NAME.asPredicate().negate().or(OUT_OF_REACH.asPredicate()));

        assertThat(messages).hasSizeGreaterThan(40);
        assertThat(messages.stream().map(OperatorWording::of).filter(JAVA_NAME.asPredicate()))
                .isEmpty();
    }

    @Test
    void namesOptionsAndKeys() {
        Finding unready = Finding.error("", "").ofUnready(new TableId("shop", "public", "a\"b)"), false);

        assertThat(OperatorWording.of(Finding.wayAround(List.of(unready)).orElseThrow()))
                .isEqualTo("To start without these tables, leave them out of --table (source.tables). With"
                        + " source.skip-unready-tables: true they are read once they are ready.");
        assertThat(OperatorWording.of("use TLS, with setSslMode(\"required\")."))
                .isEqualTo("use TLS, with the URL's parameter sslmode=required.");
    }

    @Test
    void leavesOutJetsTasklet() {
        assertThat(OperatorWording.of("com.hazelcast.jet.JetException: Exception in ProcessorTasklet{changelog/a/"
                        + "cdcMapSink(m)#0}: io.jetcdc.CdcException: The map is full."))
                .isEqualTo("The map is full.");
    }
}
