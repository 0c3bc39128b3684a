package io.jetcdc.cache.internal.plan;

import com.hazelcast.logging.Logger;
import io.jetcdc.internal.capture.SideConnection;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.spi.TableView;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a cache asks the database beside its rows. It connects when first used, and waits for a server that is away. */
public final class ServerCatalog implements TextComparison, AutoCloseable {
    /** The characters of texts and weights that are remembered. */
    private static final long MAX_REMEMBERED = 8 << 20;

    private final SideConnection database;
    private final Map<TableId, Map<String, Collation>> collations = new HashMap<>();
    private final Map<Map.Entry<TableId, String>, Collation> used = new HashMap<>();
    private final Map<Collation, Map<String, String>> weights = new HashMap<>();
    private long remembered;

    public ServerCatalog(SqlCapture<?> capture, Reconnects reconnects) {
        this.database = new SideConnection(capture, reconnects);
    }

    /** Throws a lost connection, for a caller that somebody waits for. */
    public ServerCatalog(SqlCapture<?> capture) {
        this(capture, new Reconnects(Logger.getLogger(ServerCatalog.class), 0));
    }

    /** Returns those of some tables that can be captured, as they are now, by {@code schema.table}. */
    public Map<String, TableSchema> describe(Predicate<String> tables) {
        collations.clear();
        return database.retry(server -> {
            Map<String, TableSchema> schemas = new HashMap<>();
            for (TableId table : server.tables()) {
                try (TableView<?> view = tables.test(table.toString()) ? server.openLooseView(table, null) : null) {
                    if (view != null) {
                        schemas.put(table.toString(), view.schema());
                    }
                }
            }
            return schemas;
        });
    }

    @Override
    public @Nullable Collation collationOf(TableId table, String column) {
        if (!collations.getOrDefault(table, Map.of()).containsKey(column)) {
            collations.put(table, database.retry(server -> server.collations(table)));
        }
        Collation collation = Objects.requireNonNull(collations.get(table)).get(column);
        if (collation != null) {
            used.putIfAbsent(Map.entry(table, column), collation);
        }
        return collation;
    }

    /** Tells whether a column has another collation than {@link #collationOf} gave. No log has a word of that. */
    public boolean hasOtherCollations() {
        Map<TableId, Map<String, Collation>> now = new HashMap<>();
        try {
            return used.entrySet().stream().anyMatch(column -> {
                Map<String, Collation> table =
                        now.computeIfAbsent(column.getKey().getKey(), database.get()::collations);
                return !table.isEmpty()
                        && !column.getValue().equals(table.get(column.getKey().getValue()));
            });
        } catch (ConnectionLostException e) {
            close();
            return false;
        }
    }

    @Override
    public void prepare(Collation collation, Collection<String> texts) {
        if (collation.equals(Collation.EXACT) || collation.equals(Collation.PADDED)) {
            return;
        }
        if (remembered > MAX_REMEMBERED) {
            weights.clear();
            remembered = 0;
        }
        Map<String, String> known = weights.computeIfAbsent(collation, absent -> new HashMap<>());
        List<String> unknown = texts.stream()
                .filter(text -> !known.containsKey(text))
                .distinct()
                .toList();
        List<String> answers =
                unknown.isEmpty() ? List.of() : database.retry(server -> server.weights(collation, unknown));
        for (int i = 0; i < unknown.size(); i++) {
            known.put(unknown.get(i), answers.get(i));
            remembered += 64L + unknown.get(i).length() + answers.get(i).length();
        }
    }

    @Override
    public String weightOf(Collation collation, String text) {
        if (collation.equals(Collation.EXACT)) {
            return text;
        } else if (collation.equals(Collation.PADDED)) {
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            return text.substring(0, end);
        }
        String weight = weights.getOrDefault(collation, Map.of()).get(text);
        return weight != null
                ? weight
                : database.retry(server -> server.weights(collation, List.of(text)))
                        .get(0);
    }

    @Override
    public void close() {
        database.close();
    }
}
