package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up the types that are not built in, once each. */
public final class Types {
    private static final String TYPE = """
            SELECT format_type(t.oid, NULL) AS name, t.typtype, t.typbasetype, t.typtypmod, t.typelem, t.typname,
                   n.nspname, t.typoutput = 'array_out'::regproc AS is_array,
                   (SELECT e.typdelim FROM pg_type e WHERE e.oid = t.typelem) AS delimiter
            FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE t.oid = ?::text::oid""";
    private static final String BUILT_IN =
            "SELECT oid FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace AND typname = ?";

    private final Map<Integer, Entry> entries = new HashMap<>();
    private int currencyDecimals = -1;

    /**
     * A type in the catalog.
     *
     * @param element the type of an array's elements, or 0
     */
    public record Entry(
            String name,
            String schema,
            String localName,
            char kind,
            int base,
            int baseModifier,
            int element,
            char delimiter) {

        boolean isDomain() {
            return kind == 'd';
        }

        public boolean isEnum() {
            return kind == 'e';
        }

        /** Tells whether an extension defines the type, and so its operators. */
        public boolean hasOwnOperators() {
            return kind == 'b' && element == 0;
        }
    }

    /** Returns the type, or null if it has been dropped. */
    @Nullable
    public PgType find(PostgresSession session, int oid, int modifier) {
        PgType builtIn = PgTypes.builtIn(oid, modifier);
        Entry entry = builtIn == null ? entry(session, oid) : null;
        if (entry == null) {
            return builtIn != null && builtIn.isMoney() ? builtIn.inCurrency(currencyDecimals(session)) : builtIn;
        } else if (entry.isDomain()) {
            return get(session, entry.base(), entry.baseModifier()).named(entry.name());
        } else if (entry.element() != 0) {
            return get(session, entry.element(), modifier).array(entry.delimiter());
        }
        return PgType.text(entry.name());
    }

    public PgType get(PostgresSession session, int oid, int modifier) {
        PgType type = find(session, oid, modifier);
        return type == null ? PgTypes.of(oid, modifier) : type;
    }

    /** Returns what the log's name for a dropped type tells: for a domain, that is the name of its base type. */
    public PgType byLoggedName(PostgresSession session, String schema, String name) {
        Integer oid = schema.isEmpty() ? session.first(BUILT_IN, row -> PostgresSession.oid(row, "oid"), name) : null;
        if (oid != null) {
            return get(session, oid, -1);
        }
        return name.startsWith("_")
                ? PgType.text(schema + "." + name.substring(1)).array(',')
                : PgType.text(schema + "." + name);
    }

    /** Returns the type under all domains, or null if it has been dropped. */
    @Nullable
    public Entry base(PostgresSession session, int oid) {
        Entry entry = entry(session, oid);
        return entry != null && entry.isDomain() ? base(session, entry.base()) : entry;
    }

    @Nullable
    public Entry entry(PostgresSession session, int oid) {
        return entries.computeIfAbsent(oid, key -> session.first(TYPE, Types::read, Integer.toUnsignedString(oid)));
    }

    /** The server stores a count of the smallest unit, and only the database's own locale says which that is. */
    private int currencyDecimals(PostgresSession session) {
        if (currencyDecimals < 0) {
            session.execute("SET lc_monetary TO DEFAULT");
            currencyDecimals = session.command("SELECT scale(0::money::numeric)", row -> row.getInt(1));
            session.execute("SET lc_monetary = 'C'");
        }
        return currencyDecimals;
    }

    private static Entry read(ResultSet row) throws SQLException {
        boolean array = row.getBoolean("is_array") && PostgresSession.oid(row, "typelem") != 0;
        return new Entry(
                row.getString("name"),
                row.getString("nspname"),
                row.getString("typname"),
                row.getString("typtype").charAt(0),
                PostgresSession.oid(row, "typbasetype"),
                row.getInt("typtypmod"),
                array ? PostgresSession.oid(row, "typelem") : 0,
                array ? row.getString("delimiter").charAt(0) : ',');
    }
}
