package io.jetcdc.cache.internal.plan;

import io.jetcdc.CdcException;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.internal.model.json.JsonValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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

    private final String view;
    private final NodeSpec.Link link;
    private final String label;
    private final int place;
    private final boolean last;
    private final int output;
    private final Map<Object, Match> matches = new HashMap<>();
    private List<Match> changed = new ArrayList<>();
    private long epoch = 1;

    /** The rows of both sides that have one key; each is a {@link JoinSide}. */
    private static final class Match {
        @Nullable
        Object owners;

        @Nullable
        Object linked;

        /** The owners that the open epoch has brought. */
        @Nullable
        Object fresh;

        boolean listed;
        boolean linkedChanged;
    }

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
        boolean linked = delta.input % 2 == 1;
        Delta row = delta.json == null ? null : delta;
        Match match = row == null ? matches.get(delta.key) : matches.computeIfAbsent(delta.key, key -> new Match());
        Delta old = match == null ? null : JoinSide.get(linked ? match.linked : match.owners, delta.id);
        if (match == null || (row == null && (old == null || old.epoch == epoch))) {
            return;
        }
        delta.epoch = epoch;
        if (linked) {
            match.linked = JoinSide.with(match.linked, delta.id, row);
            match.linkedChanged = true;
        } else {
            match.owners = JoinSide.with(match.owners, delta.id, row);
            match.fresh = JoinSide.with(match.fresh, delta.id, row);
            if (old != null && (row == null || !nextKey(old).equals(nextKey(row)))) {
                out.accept(new Delta(output, nextKey(old), old.id, old.values, null));
            }
        }
        if (match.owners == null && match.linked == null) {
            matches.remove(delta.key);
        } else if (!match.listed) {
            match.listed = true;
            changed.add(match);
        }
    }

    @Override
    public Iterator<Delta> endEpoch() {
        Iterator<Match> due = changed.iterator();
        changed = new ArrayList<>();
        epoch++;
        return new Iterator<>() {
            private Iterator<Delta> owners = Collections.emptyIterator();
            private String field = "";

            @Override
            public boolean hasNext() {
                while (!owners.hasNext() && due.hasNext()) {
                    Match match = due.next();
                    owners = JoinSide.rows(match.linkedChanged ? match.owners : match.fresh)
                            .iterator();
                    field = owners.hasNext() ? field(JoinSide.rows(match.linked)) : "";
                    match.fresh = null;
                    match.listed = false;
                    match.linkedChanged = false;
                }
                return owners.hasNext();
            }

            @Override
            public Delta next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                Delta owner = owners.next();
                String json = Objects.requireNonNull(owner.json);
                requireFits((long) json.length() + field.length());
                return new Delta(
                        output,
                        nextKey(owner),
                        owner.id,
                        owner.values,
                        json.length() > 1 ? json + ',' + field : json + field);
            }
        };
    }

    private Object nextKey(Delta owner) {
        return Objects.requireNonNull(owner.values[place + 1]);
    }

    private String field(Collection<Delta> linked) {
        StringBuilder text = new StringBuilder(256).append(label);
        if (link.many()) {
            Delta[] children = linked.toArray(new Delta[0]);
            Arrays.sort(children, this::compare);
            text.append('[');
            for (int i = 0; i < children.length; i++) {
                requireFits(
                        text.append(i == 0 ? "" : ",").append(children[i].json).length());
            }
            text.append(']');
        } else {
            text.append(linked.isEmpty() ? "null" : linked.iterator().next().json);
        }
        return text.append(last ? "}" : "").toString();
    }

    /** Orders children by their primary key. */
    private int compare(Delta a, Delta b) {
        if (a.id instanceof Long first && b.id instanceof Long second) {
            return Long.compare(first, second);
        }
        int from = link.node().links().size() + 1;
        int order = 0;
        for (int i = from; order == 0 && i < Math.max(a.values.length, b.values.length); i++) {
            order = ValueOrder.compare(
                    i < a.values.length ? a.values[i] : a.id, i < b.values.length ? b.values[i] : b.id);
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
