package io.jetcdc.cache.internal.plan;

import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.cache.internal.spec.DocumentSpec;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The steps of some views, each at a level after those that feed it, and the {@link RowFeed}s that they start from. A row
 * of a document passes one join for each of its links, and then becomes a child, a lookup or an entry.
 */
public final class ViewPlan {
    private final List<ViewSpec> views;
    private final List<Step> steps = new ArrayList<>();
    private final List<RowFeed> feeds = new ArrayList<>();
    private final List<LinkedFeeds> links = new ArrayList<>();
    private int levels;

    /** A join or an aggregate; or, without a factory, the map of the view that has its number. */
    private static final class Step {
        int level;

        @Nullable
        Function<Predicate<Object>, ViewOperator> factory;
    }

    /** The two sides of a join; the parent's key for it has the given place among its keys. */
    private record LinkedFeeds(String field, DocumentFeed parent, int place, DocumentFeed child) {}

    public ViewPlan(List<ViewSpec> views) {
        this.views = views;
        views.forEach(view -> steps.add(new Step()));
        for (int view = 0; view < views.size(); view++) {
            int output = 2 * view;
            if (views.get(view) instanceof AggregateSpec aggregate) {
                Step step = new Step();
                step.level = 1;
                step.factory = owns -> new GroupOperator(aggregate, output, owns);
                feeds.add(new AggregateFeed(aggregate, 2 * steps.size()));
                steps.add(step);
                levels = Math.max(levels, 1);
            } else if (views.get(view) instanceof DocumentSpec document) {
                levels = Math.max(levels, add(document.name(), document.root(), null, output, feed -> {}));
            }
        }
        steps.subList(0, views.size()).forEach(step -> step.level = levels + 1);
    }

    /** Returns the number of the step that an input belongs to. A join takes its linked rows at the odd one. */
    public static int stepOf(int input) {
        return input / 2;
    }

    /** Returns the number of levels before the maps. */
    public int levels() {
        return levels;
    }

    public int levelOf(Delta delta) {
        return steps.get(stepOf(delta.input)).level;
    }

    public List<RowFeed> feeds() {
        return feeds;
    }

    /** Returns new operators for a level, by step; {@code owns} tells the keys that come to them. */
    public @Nullable ViewOperator[] operators(int level, Predicate<Object> owns) {
        return steps.stream()
                .map(step -> step.level == level && step.factory != null ? step.factory.apply(owns) : null)
                .toArray(ViewOperator[]::new);
    }

    /** Fails unless a view can be kept over its tables, as far as those exist. */
    public void check(ViewSpec view, Function<String, @Nullable TableSchema> schemas, TextComparison texts) {
        Map<RowFeed, RowFeed.Binding> bindings = new HashMap<>();
        for (RowFeed feed : feeds) {
            TableSchema schema = feed.view.equals(view.name()) ? schemas.apply(feed.table) : null;
            if (schema != null) {
                bindings.put(feed, feed.bind(schema, texts));
            }
        }
        for (LinkedFeeds link : links) {
            RowFeed.Binding parent = bindings.get(link.parent);
            RowFeed.Binding child = bindings.get(link.child);
            if (parent != null && child != null) {
                List<KeyColumns> keys = child.keys();
                parent.keys().get(link.place).requireLike(keys.get(keys.size() - 1), link.field);
            }
        }
    }

    public List<ViewSpec> views() {
        return views;
    }

    /** Adds the joins of a node, and returns the level of the last. */
    private int add(
            String view, NodeSpec node, NodeSpec.@Nullable Link parent, int output, Consumer<DocumentFeed> made) {
        int first = steps.size();
        int count = node.links().size();
        node.links().forEach(link -> steps.add(new Step()));
        DocumentFeed feed = new DocumentFeed(view, node, parent, count == 0 ? output : 2 * first);
        feeds.add(feed);
        made.accept(feed);
        int level = 0;
        for (int i = 0; i < count; i++) {
            int place = i;
            NodeSpec.Link link = node.links().get(i);
            int next = i == count - 1 ? output : 2 * (first + i + 1);
            int below = add(
                    view,
                    link.node(),
                    link,
                    2 * (first + i) + 1,
                    child -> links.add(new LinkedFeeds(link.field(), feed, place, child)));
            level = Math.max(level, below) + 1;
            steps.get(first + i).level = level;
            steps.get(first + i).factory = owns -> new JoinOperator(view, link, place, place == count - 1, next);
        }
        return level;
    }
}
