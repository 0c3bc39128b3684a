package io.jetcdc.changelog.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.testkit.server.Golden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionFileTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("PASSWORD", "s3cret: ${x} #'\\");
    private static final String FILE = """
            name: orders
            source:
              url: postgres://cdc@db:5432/shop
              password: ${PASSWORD}
              tables: [orders, 'public\\.item.*']
              snapshot: false
            kafka:
              servers: ${KAFKA:-kafka:9092}
              format: avro
              partitions: 6
              schema-registry: http://registry:8081
              properties:
                linger.ms: 20
                sasl.jaas.config: required password="${PASSWORD}";
            """;

    @TempDir
    Path folder;

    @Test
    void theGoldenDefinitionIsWrittenAndRead() throws IOException {
        ChangeLogDefinition definition = read(FILE);
        String golden = Golden.text("changelog-v1.yaml");

        assertThat(DefinitionFile.write(definition)).isEqualTo(golden).startsWith("version: 1\n");
        assertThat(DefinitionFile.parse(golden).values()).isEqualTo(definition.values());
        assertThat(definition.text(Setting.PASSWORD)).isEqualTo(ENVIRONMENT.get("PASSWORD"));
        assertThat(KafkaKeys.options(definition).settings("n").partitions()).isEqualTo(6);
        assertThat(DefinitionFile.write(definition.masked()))
                .doesNotContain("s3cret")
                .contains("linger.ms");
    }

    @Test
    void howTheFileWasSavedChangesNothing() throws IOException {
        for (byte[] variant : List.of(
                ("\uFEFF" + FILE).getBytes(UTF_8),
                FILE.getBytes(UTF_16),
                FILE.replace(": ", ":\u00A0").getBytes(UTF_8),
                FILE.replace("\n", "\r\n").getBytes(UTF_8),
                FILE.replace("\n", " \t\n").replace(": ", ":\t").getBytes(UTF_8),
                FILE.replace(": 6", ": \"6\"").replace(": 20", ": '20'").getBytes(UTF_8),
                FILE.replace("false", "'No'").replace("avro", "AVRO").getBytes(UTF_8),
                ("# A comment\n---\n" + FILE + "---\n").getBytes(UTF_8))) {
            assertThat(read(variant).values()).isEqualTo(read(FILE).values());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            partitions: 6   | partitons: 6        | line 10: The key 'kafka.partitons' is unknown. The nearest valid one is 'kafka.partitions'
            kafka:          | kakfa:              | line 7: The key 'kakfa' is unknown. The nearest valid one is 'kafka'
            name: orders    | format: json        | line 1: The key 'format' is unknown. The nearest valid one is 'kafka.format'
            partitions: 6   | partitions: six     | line 10: kafka.partitions takes a whole number, not 'six'
            partitions: 6   | partitions: [6]     | line 10: kafka.partitions takes a whole number, not a list
            partitions: 6   | partitions: 0       | line 10: The number of partitions must be from 1
            partitions: 6   | format: json        | line 10: The key 'kafka.format' is given twice
            snapshot: false | snapshot: never     | line 6: source.snapshot takes true or false
            format: avro    | format: xml         | line 9: The format is json, maxwell or avro
            linger.ms: 20   | acks: 1             | line 13: The property acks cannot be changed
            name: orders    | version: 2          | line 1: This release reads version 1
            name: orders    | # none              | yaml: The change log needs name
            name: orders    | name: x%nmap.name: m | one destination
            cdc@            | cdc:s3cret@         | line 3: A source URL must not hold a password
            [orders,        | [*,                 | line 5: This is not YAML
            [orders,        | ['*',               | line 5: source.tables takes regular expressions
            : ${PASSWORD}   | : ${UNSET}          | line 4: The environment variable UNSET is not set
            : ${PASSWORD}   | : s3cret${          | line 4: Write ${NAME}
            : ${PASSWORD}   | :                   | line 4: source.password takes text, not an empty value
            : ${PASSWORD}   | : !s3cret           | line 4: A value that starts with '!' needs quotes
            : ${PASSWORD}   | : *s3cret           | line 4: This is not YAML
            : ${PASSWORD}   | : s3cret: x         | line 4: This is not YAML
            : ${PASSWORD}   | : [[[[[[[[[[[[1]]]]]]]]]]]] | line 4: The file is nested deeper than 10
            """)
    void aMistakeGivesItsLineAndNoPassword(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(FILE.replace(right, wrong.replace("%n", "\n"))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void aPasswordIsTheTextThatWasTyped() throws IOException {
        assertThat(read(FILE.replace(": ${PASSWORD}", ": 0123")).text(Setting.PASSWORD))
                .isEqualTo("0123");
        assertThat(read(FILE.replace(": ${PASSWORD}", ": a$b$${c}")).text(Setting.PASSWORD))
                .isEqualTo("a$b${c}");
    }

    @Test
    void anyPasswordSurvivesBeingStored() throws IOException {
        ChangeLogDefinition definition = read(FILE);
        List<String> pieces = List.of(
                " ", "\n", "\r", "\t", "\0", "\u0085", "\u2028", "\uFEFF", "😀", "'", "\"", "\\", "#", ": ", "~",
                "null", "!", "${A}", "1", "-");
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            String password = String.join(
                    "",
                    random.ints(random.nextInt(4), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .toList());
            String stored = DefinitionFile.write(definition.with(Setting.PASSWORD, password));

            assertThat(DefinitionFile.parse(stored).text(Setting.PASSWORD))
                    .as(stored)
                    .isEqualTo(password);
        }
    }

    private ChangeLogDefinition read(String yaml) throws IOException {
        return read(yaml.getBytes(UTF_8));
    }

    private ChangeLogDefinition read(byte[] yaml) throws IOException {
        return DefinitionFile.read(Files.write(folder.resolve("orders.yaml"), yaml), ENVIRONMENT::get);
    }
}
