package io.jetcdc.testkit.contract.cases;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One case of a file; the file's header describes the format. */
public record Case(
        String name, Map<String, String> labels, List<Check> checks, List<String> setup, List<String> changes) {

    private static final Pattern LABEL = Pattern.compile("-- ([a-z][a-z ]*):\\s*(.*)");

    /** A query and its answers. An answer without lines is one that the file does not give. */
    record Check(String query, List<String> afterSetup, List<String> afterChanges) {}

    /** Returns the text of a line of the case's head, such as {@code capture:}. */
    Optional<String> label(String label) {
        return Optional.ofNullable(labels.get(label));
    }

    /** Returns the excluded columns as {@code table.column}. */
    List<String> excludedColumns() {
        return label("exclude columns")
                .map(list -> List.of(list.split(",\\s*")))
                .orElse(List.of());
    }

    public static List<Case> parseAll(String file) {
        List<String> parts = List.of(file.split("(?m)^-- case: "));
        return parts.stream().skip(1).map(Case::parse).toList();
    }

    private static Case parse(String text) {
        int setup = text.indexOf("\n-- setup\n");
        int changes = text.indexOf("\n-- changes\n");
        List<String> head = text.substring(0, setup).lines().toList();
        List<Check> checks = new ArrayList<>();
        Map<String, String> labels = new HashMap<>();
        for (String line : head) {
            Matcher label = LABEL.matcher(line);
            if (label.matches()) {
                switch (label.group(1)) {
                    case "check" -> checks.add(new Check(label.group(2), new ArrayList<>(), new ArrayList<>()));
                    case "snapshot" -> checks.get(checks.size() - 1).afterSetup.add(label.group(2));
                    case "final" -> checks.get(checks.size() - 1).afterChanges.add(label.group(2));
                    default -> labels.put(label.group(1), label.group(2).strip());
                }
            }
        }
        return new Case(
                head.get(0).strip(),
                labels,
                checks,
                statements(text.substring(setup, changes)),
                statements(text.substring(changes)));
    }

    private static List<String> statements(String part) {
        return Pattern.compile("(?m);$")
                .splitAsStream(part.replaceFirst("\n-- \\w+\n", ""))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }
}
