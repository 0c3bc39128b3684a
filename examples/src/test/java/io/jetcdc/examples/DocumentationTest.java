package io.jetcdc.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual from going stale. */
class DocumentationTest {

    private static final Pattern REGION = Pattern.compile("(?ms)^ *// region [^\\n]*\\n(.*?)^ *// endregion");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^ *```java\\n(.*?)^ *```");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([\\w./-]+)(?:#[^)]*)?\\)");

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(files(Path.of(".."), 1, ".md"));
        pages.addAll(files(Path.of("../docs"), 2, ".md"));
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void javaBlocksAreCopiesOfCompiledExamples(Path page) throws IOException {
        assumeFalse(page.endsWith("tutorial.md"), "TutorialIT runs its program");
        List<String> regions = new ArrayList<>();
        for (Path source : files(Path.of("src/main/java"), Integer.MAX_VALUE, ".java")) {
            matches(REGION, source).forEach(region -> regions.add(withoutLayout(region)));
        }
        assertThat(matches(JAVA_BLOCK, page))
                .filteredOn(block -> !regions.contains(withoutLayout(block)))
                .as("Java in %s that stands between no '// region NAME' and '// endregion' in examples", page)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFiles(Path page) throws IOException {
        assertThat(matches(LOCAL_LINK, page))
                .filteredOn(link -> !Files.exists(page.resolveSibling(link)))
                .as("links in %s that lead nowhere", page)
                .isEmpty();
    }

    // A page may break lines differently from the formatter.
    private static String withoutLayout(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static List<String> matches(Pattern pattern, Path file) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<Path> files(Path folder, int depth, String suffix) throws IOException {
        try (Stream<Path> paths = Files.walk(folder, depth)) {
            return paths.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
