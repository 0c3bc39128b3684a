package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The POM lists by hand which library goes into which jar; these tests notice when a dependency is added. */
class PackagingIT {

    private static final Path HOME = Path.of("target/jet-cdc");
    private static final String RELOCATED = "io/jetcdc/internal/shaded/";

    @Test
    void everyLibraryIsInAJar() throws IOException {
        Map<String, Integer> copies = new HashMap<>();
        for (String folder : List.of("lib", "opt")) {
            for (Path jar : Installation.files(HOME.resolve(folder))) {
                classes(jar).forEach(name -> copies.merge(name.replace(RELOCATED, ""), 1, Integer::sum));
            }
        }
        List<String> misplaced = new ArrayList<>();
        for (Path library : libraries()) {
            classes(library).stream()
                    .filter(name -> !copies.containsKey(name))
                    .findFirst()
                    .ifPresent(name -> misplaced.add(library.getFileName() + ": " + name));
        }
        assertThat(misplaced).as("libraries to list in distribution/pom.xml").isEmpty();
    }

    @Test
    void coreAndTheDatabasesHaveNothingOfDebeziumKafkaOrTheMySqlDrivers() throws IOException {
        List<Path> jars = Installation.files(HOME.resolve("opt")).stream()
                .filter(jar -> jar.getFileName().toString().matches("jet-cdc-(core|mysql|postgres|yugabyte)-.*"))
                .toList();

        assertThat(jars).hasSize(4);
        for (Path jar : jars) {
            assertThat(classes(jar))
                    .noneMatch(name -> name.matches("(io/debezium|org/apache/kafka|com/mysql|org/mariadb)/.*"));
        }
    }

    @Test
    void theNoticeNamesEveryLibrary() throws IOException {
        List<String> words = List.of(Files.readString(HOME.resolve("NOTICE")).split("[\\s,]+"));
        assertThat(libraries())
                .filteredOn(library -> !library.getFileName().toString().startsWith("jet-cdc"))
                .map(library -> library.getParent().getParent().getFileName().toString())
                .isNotEmpty()
                .isSubsetOf(words);
    }

    private static List<Path> libraries() throws IOException {
        return Arrays.stream(
                        Files.readString(Path.of("target/runtime.classpath")).split(File.pathSeparator))
                .map(Path::of)
                .toList();
    }

    private static List<String> classes(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name ->
                            name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("-info.class"))
                    .toList();
        }
    }
}
