package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.position.KnownColumn;
import io.jetcdc.postgres.internal.position.KnownTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes the rows of one table while its description in the log stays the same. */
public final class RowReader {
    public final RowLayout layout;
    final Relation relation;
    final List<String> keyNames;
    public final boolean partitioned;
    /** The place in the log from which the description must be checked against the known table again. */
    final long validBefore;

    /** Where the generated columns that the log lacks stand in the row. */
    public final int[] unlogged;

    /** For each logged column its index in the row, or -1. */
    private final int[] targets;

    private final boolean[] inKey;
    private final boolean[] inIdentity;
    private final Lookups.@Nullable Formula formula;
    private final int[] inputs;
    private final Map<Integer, Set<String>> labels = new HashMap<>();
    private boolean sawUnchanged;

    RowReader(
            RowLayout layout,
            Relation relation,
            List<Integer> key,
            KnownTable known,
            long validBefore,
            Lookups lookups) {
        this.layout = layout;
        this.relation = relation;
        this.keyNames = relation.namesOf(key);
        this.partitioned = known.partitioned();
        this.validBefore = validBefore;
        List<String> logged =
                relation.attributes().stream().map(Relation.Attribute::name).toList();
        targets = logged.stream().mapToInt(layout::indexOf).toArray();
        inKey = new boolean[targets.length];
        inIdentity = new boolean[inKey.length];
        for (int i = 0; i < inKey.length; i++) {
            inKey[i] = key.contains(i);
            inIdentity[i] = inKey[i] || relation.attributes().get(i).inIdentity();
        }
        unlogged = IntStream.range(0, layout.fields.size())
                .filter(index -> !logged.contains(layout.fields.get(index).name()))
                .toArray();
        Lookups.Formula found = unlogged.length == 0
                ? null
                : lookups.formula(
                        known.oid(),
                        Arrays.stream(unlogged).mapToObj(layout.fields::get).toList());
        formula = found != null && logged.containsAll(found.inputs()) ? found : null;
        inputs = formula == null
                ? new int[0]
                : formula.inputs().stream().mapToInt(logged::indexOf).toArray();
        for (KnownColumn column : known.definition().columns()) {
            if (!column.labels().isEmpty() && layout.indexOf(column.name()) >= 0) {
                labels.put(
                        layout.indexOf(column.name()),
                        new HashSet<>(column.labels().keySet()));
            }
        }
    }

    /** Reads a new row, in which a large value that an update left alone is absent. */
    @Nullable
    Object[] newRow(PgOutputMessage message) {
        return read(message, null);
    }

    /**
     * Reads an old row. The server sends NULL for the columns that it did not log.
     *
     * @param keyOnly whether the table has partitions that log less than it says
     */
    @Nullable
    Object[] oldRow(PgOutputMessage message, boolean keyOnly) {
        return read(message, keyOnly ? inKey : inIdentity);
    }

    /** Tells whether the last row read lacks a captured value that was left alone or is generated. */
    boolean sawUnchanged() {
        return sawUnchanged;
    }

    /** Tells whether every absent value of a row is one that {@link #generate} will give. */
    boolean lacksOnlyGenerated(@Nullable Object[] row) {
        return formula != null
                && Arrays.stream(row).filter(value -> value == Absent.VALUE).count() == unlogged.length;
    }

    /**
     * Computes a row's generated columns, if the message has all that they depend on.
     *
     * @param starts where the row starts in the message, after a whole old row that has the values which it left alone
     */
    void generate(@Nullable Object[] row, byte[] message, int... starts) {
        if (formula == null) {
            return;
        }
        Map<Integer, @Nullable String> sent = new HashMap<>();
        for (int start : starts) {
            PgOutputMessage tuple = new PgOutputMessage(message);
            tuple.skip(start + Short.BYTES);
            for (int i = 0; i < targets.length; i++) {
                byte kind = tuple.int8();
                if (kind != 'u') {
                    sent.put(i, kind == 't' ? tuple.text() : null);
                }
            }
        }
        if (Arrays.stream(inputs).allMatch(sent::containsKey)) {
            @Nullable
            Object[] values = formula.values()
                    .apply(Arrays.stream(inputs).mapToObj(sent::get).toList());
            for (int i = 0; values != null && i < values.length; i++) {
                row[unlogged[i]] = values[i];
            }
        }
    }

    boolean hasEnums() {
        return !labels.isEmpty();
    }

    /** Tells of each label in a row that is not known of its column yet. */
    void newLabels(@Nullable Object[] row, BiConsumer<String, String> columnAndLabel) {
        labels.forEach((index, known) -> newLabels(
                row[index],
                known,
                label -> columnAndLabel.accept(layout.fields.get(index).name(), label)));
    }

    private static void newLabels(@Nullable Object value, Set<String> known, Consumer<String> found) {
        if (value instanceof List<?> list) {
            list.forEach(element -> newLabels(element, known, found));
        } else if (value instanceof String label && known.add(label)) {
            found.accept(label);
        }
    }

    private @Nullable Object[] read(PgOutputMessage message, boolean @Nullable [] logged) {
        PgType[] types = layout.types;
        if (message.int16() != targets.length) {
            throw PgOutputMessage.damaged("a row of " + layout.schema.id() + " has the wrong number of columns");
        }
        sawUnchanged = unlogged.length > 0;
        @Nullable Object[] row = new Object[types.length];
        for (int index : unlogged) {
            row[index] = Absent.VALUE;
        }
        for (int i = 0; i < targets.length; i++) {
            int target = targets[i];
            byte kind = message.int8();
            if (kind == 't') {
                int length = message.int32();
                int from = message.skip(length);
                if (target >= 0) {
                    row[target] = types[target].parse(message.bytes, from, from + length);
                }
            } else if (kind != 'n' && kind != 'u') {
                throw PgOutputMessage.damaged("a value of " + layout.schema.id() + " is of the unknown kind " + kind);
            } else if (target >= 0 && (kind == 'u' || (logged != null && !logged[i]))) {
                row[target] = Absent.VALUE;
                sawUnchanged |= kind == 'u';
            }
        }
        return row;
    }
}
