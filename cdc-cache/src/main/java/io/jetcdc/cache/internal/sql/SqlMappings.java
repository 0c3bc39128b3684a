package io.jetcdc.cache.internal.sql;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.core.Watermark;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.sql.HazelcastSqlException;
import com.hazelcast.sql.SqlResult;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cache.internal.plan.ServerCatalog;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the SQL mappings of some maps in line with their tables, where the members have Hazelcast's SQL. A mapping that
 * someone else has made is left alone, and a failure is only logged, since the maps are right without.
 */
public final class SqlMappings extends AbstractProcessor {
    private static final String VERTEX = "sql-mappings";
    private static final String ENGINE = "com.hazelcast.jet.sql.impl.CalciteSqlOptimizer";

    /** Starts the registry's note that a mapping is ours. */
    private static final String OURS = "mapping/";

    private final @Nullable SqlCapture<?> capture;
    private final List<MapShape> shapes;
    private final Map<String, TableSchema> tables = new HashMap<>();
    private final Map<String, String> statements = new HashMap<>();
    private @Nullable HazelcastInstance instance;
    private boolean described;

    private SqlMappings(@Nullable SqlCapture<?> capture, List<MapShape> shapes) {
        this.capture = capture;
        this.shapes = shapes;
    }

    /** With a capture, a table is mapped at the start; without, at its first record. */
    public static void attach(
            StreamStage<ChangeRecord> changes, @Nullable SqlCapture<?> capture, List<MapShape> shapes) {
        changes.filterUsingService(
                        ServiceFactories.nonSharedService(context -> new HashMap<TableId, TableSchema>()),
                        SqlMappings::hasNewSchema)
                .setName("new-schemas")
                .setLocalParallelism(1)
                .writeTo(JetInternals.singleSink(
                        VERTEX,
                        ProcessorMetaSupplier.forceTotalParallelismOne(
                                ProcessorSupplier.of(() -> new SqlMappings(capture, shapes)), VERTEX)));
    }

    /** Drops a map's mapping, if it is ours. */
    public static void drop(HazelcastInstance instance, String map) {
        if (CacheRegistry.notes(instance).remove(OURS + map) != null) {
            instance.getSql().executeUpdate("DROP MAPPING IF EXISTS " + MapShapes.quote(map));
        }
    }

    private static boolean hasNewSchema(Map<TableId, TableSchema> last, ChangeRecord change) {
        TableSchema schema = ((RowChange) change).tableSchema();
        return !schema.columns().isEmpty() && !schema.equals(last.put(schema.id(), schema));
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        try {
            Class.forName(ENGINE, false, HazelcastInstance.class.getClassLoader());
            instance = context.hazelcastInstance();
        } catch (ClassNotFoundException e) {
            getLogger().fine("The members have no SQL, so no map is mapped");
        }
    }

    @Override
    public boolean tryProcess() {
        if (instance != null && !described) {
            described = true;
            try (ServerCatalog catalog = capture == null ? null : new ServerCatalog(capture)) {
                tables.putAll(catalog == null ? Map.of() : catalog.describe(table -> true));
            } catch (CdcException e) {
                getLogger().fine("The tables are mapped when their records come", e);
            }
            update(instance);
        }
        return true;
    }

    @Override
    protected boolean tryProcess(int ordinal, Object item) {
        tryProcess();
        TableSchema schema = ((RowChange) JetInternals.payload(item)).tableSchema();
        if (instance != null && !schema.equals(tables.put(schema.id().toString(), schema))) {
            update(instance);
        }
        return true;
    }

    @Override
    public boolean tryProcessWatermark(Watermark watermark) {
        return true;
    }

    private void update(HazelcastInstance member) {
        for (MapShape shape : shapes) {
            String statement = shape.statement(tables);
            try {
                if (statement != null
                        && !statement.equals(statements.put(shape.map(), statement))
                        && claim(member, shape.map())) {
                    member.getSql().executeUpdate(statement);
                }
            } catch (HazelcastSqlException e) {
                getLogger().warning("The map '" + shape.map() + "' has no current SQL mapping: " + e.getMessage());
            }
        }
    }

    private static boolean claim(HazelcastInstance member, String map) {
        if (CacheRegistry.notes(member).containsKey(OURS + map)) {
            return true;
        }
        try (SqlResult others =
                member.getSql().execute("SELECT 1 FROM information_schema.mappings WHERE table_name = ?", map)) {
            if (others.iterator().hasNext()) {
                return false;
            }
        }
        CacheRegistry.notes(member).set(OURS + map, new byte[0]);
        return true;
    }
}
