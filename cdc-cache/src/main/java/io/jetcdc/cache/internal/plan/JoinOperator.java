package io.jetcdc.cache.internal.plan;

import static io.jetcdc.internal.transform.state.PackedMap.NONE;

import io.jetcdc.CdcException;
import io.jetcdc.cache.internal.plan.JoinSide.Row;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.transform.state.PackedMap;
import io.jetcdc.internal.transform.state.ValueKeys;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds one field to rows: the array of their children, or the row that they look up. Either side may come first.
 *
 * <p>An epoch brings at most one new version of a row. If the row has moved in an earlier join, its removal comes too, from
 * another processor and so perhaps later. The new version therefore wins over a removal in the same epoch.
 */
final class JoinOperator implements ViewOperator {
    static final int MAX_CHARACTERS = 64 << 20;
    private static final byte[] NO_BYTES = {};

    private final String view;
    private final NodeSpec.Link link;
    private final String label;
    private final int place;
    private final boolean last;
    private final int output;

    /** Numbers the keys that either side has. */
    private final PackedMap matches = new PackedMap();

    private final JoinSide owners = new JoinSide();
    private final JoinSide linked = new JoinSide();

    // What the open epoch has brought.
    private final SlotSet freshOwners = new SlotSet();
    private final SlotSet freshLinked = new SlotSet();

    /** The matches whose linked rows have changed. */
    private final SlotSet changed = new SlotSet();

    /** Takes the link's place among those of its row, and whether it is the last. */
    JoinOperator(String view, NodeSpec.Link link, int place, boolean last, int output) {
        this.view = view;
        this.link = link;
        this.label = JsonValues.toJson(link.field()) + ":";
        this.place = place;
        this.last = last;
        this.output = output;
    }

    @Override
    public void accept(Delta delta, Consumer<Delta> out) {
        byte[] key = ValueKeys.bytes(delta.key);
        int match = matches.find(key);
        if (match == NONE && delta.json == null) {
            return;
        } else if (match == NONE) {
            match = matches.add(key, NO_BYTES);
        }
        boolean isLinked = delta.input % 2 == 1;
        JoinSide side = isLinked ? linked : owners;
        SlotSet fresh = isLinked ? freshLinked : freshOwners;
        int row = side.find(match, delta.id);
        if (delta.json == null && (row == NONE || fresh.contains(row))) {
            return;
        }
        if (isLinked) {
            changed.add(match);
        } else if (row != NONE) {
            @Nullable Object[] old = owners.valuesOf(row);
            if (delta.json == null || !nextKey(old).equals(nextKey(delta.values))) {
                out.accept(new Delta(output, nextKey(old), delta.id, old, null));
            }
        }
        if (row == NONE) {
            fresh.add(side.add(match, delta));
        } else if (delta.json != null) {
            side.set(row, delta);
            fresh.add(row);
        } else {
            side.remove(match, row);
            if (owners.first(match) == NONE && linked.first(match) == NONE) {
                matches.remove(match);
            }
        }
    }

    @Override
    public Iterator<Delta> endEpoch() {
        // The fresh owners of a changed match come with its other owners.
        int[] alone = freshOwners.stream()
                .filter(row -> !changed.contains(owners.matchOf(row)))
                .toArray();
        int[] whole = changed.stream().toArray();
        freshOwners.clear();
        freshLinked.clear();
        changed.clear();
        return new Iterator<>() {
            private int nextAlone;
            private int nextWhole;
            private int owner = NONE;
            private String field = "";

            @Override
            public boolean hasNext() {
                while (owner == NONE && nextWhole < whole.length) {
                    int match = whole[nextWhole++];
                    owner = owners.first(match);
                    field = owner == NONE ? "" : field(match);
                }
                return owner != NONE || nextAlone < alone.length;
            }

            @Override
            public Delta next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                } else if (owner == NONE) {
                    int row = alone[nextAlone++];
                    return joined(owners.get(row), field(owners.matchOf(row)));
                }
                Row row = owners.get(owner);
                owner = owners.next(owner);
                return joined(row, field);
            }
        };
    }

    private Delta joined(Row owner, String field) {
        String json = owner.json();
        requireFits((long) json.length() + field.length());
        return new Delta(
                output,
                nextKey(owner.values()),
                owner.id(),
                owner.values(),
                json.length() > 1 ? json + ',' + field : json + field);
    }

    private Object nextKey(@Nullable Object[] ownersValues) {
        return Objects.requireNonNull(ownersValues[place + 1]);
    }

    private String field(int match) {
        StringBuilder text = new StringBuilder(256).append(label);
        int first = linked.first(match);
        if (link.many()) {
            List<Row> children = new ArrayList<>();
            long characters = 0;
            for (int row = first; row != NONE; row = linked.next(row)) {
                Row child = linked.get(row);
                children.add(child);
                characters += child.json().length();
                requireFits(characters);
            }
            children.sort(this::compare);
            text.append('[');
            for (int i = 0; i < children.size(); i++) {
                text.append(i == 0 ? "" : ",").append(children.get(i).json());
            }
            text.append(']');
        } else {
            text.append(first == NONE ? "null" : linked.get(first).json());
        }
        return text.append(last ? "}" : "").toString();
    }

    /** Orders children by their primary key. */
    private int compare(Row a, Row b) {
        if (a.id() instanceof Long first && b.id() instanceof Long second) {
            return Long.compare(first, second);
        }
        int from = link.node().links().size() + 1;
        int order = 0;
        for (int i = from; order == 0 && i < Math.max(a.values().length, b.values().length); i++) {
            order = ValueOrder.compare(
                    i < a.values().length ? a.values()[i] : a.id(), i < b.values().length ? b.values()[i] : b.id());
        }
        return order;
    }

    private void requireFits(long characters) {
        if (characters > MAX_CHARACTERS) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "An entry of the view '" + view + "' has more than " + MAX_CHARACTERS
                            + " characters with its field '" + link.field() + "'.",
                    "show fewer columns or rows there, or make the children the documents.");
        }
    }
}
