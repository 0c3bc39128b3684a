package io.jetcdc.postgres.internal.stream;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.pgoutput.Lookups;
import io.jetcdc.postgres.internal.pgoutput.RowReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the decoder from the catalog and the tables as they are now. */
record ServerLookups(Sessions sessions, PostgresCatalog catalog, Rereads rereads) implements Lookups {
    @Override
    public PgType type(int oid, int modifier, Map.@Nullable Entry<String, String> loggedName) {
        PgType type = catalog.types().find(sessions.shared(), oid, modifier);
        if (type != null) {
            return type;
        }
        return loggedName == null
                ? PgTypes.of(oid, modifier)
                : catalog.types().byLoggedName(sessions.shared(), loggedName.getKey(), loggedName.getValue());
    }

    @Override
    public Map<String, Integer> columnNumbers(int table) {
        return catalog.describe(sessions.shared(), List.of(table)).stream()
                .flatMap(found -> found.attributes().stream())
                .collect(Collectors.toMap(CatalogTable.Attribute::name, CatalogTable.Attribute::number));
    }

    @Override
    public @Nullable Formula formula(int table, List<RowLayout.Field> columns) {
        return GeneratedColumns.formula(sessions, table, columns);
    }

    @Override
    public boolean complete(RowReader table, @Nullable Object[] row, int xid, long commitLsn) {
        return rereads.complete(table, row, xid, commitLsn);
    }
}
