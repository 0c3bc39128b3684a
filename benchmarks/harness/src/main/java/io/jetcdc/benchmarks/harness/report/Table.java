package io.jetcdc.benchmarks.harness.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Markdown table, padded so that it also reads well in a terminal. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    public void add(Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> cell instanceof Double value ? Sample.number(value) : cell.toString())
                .toList());
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
        }
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        StringBuilder text = new StringBuilder();
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                text.append("| ").append(line.get(i));
                text.append(" ".repeat(widths[i] - line.get(i).length() + 1));
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
