package io.jetcdc.cache;

import com.hazelcast.function.PredicateEx;
import io.jetcdc.RecordPart;
import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.cache.internal.spec.DocumentSpec;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import java.util.Objects;

/**
 * A map that a {@link CdcCache} keeps equal to a query. No entry ever shows a part of a transaction, though different
 * entries change one after another.
 *
 * <p>A view is immutable: each method returns a new one. Tables are written as {@code schema.table}, or
 * {@code database.table} on MySQL, and need a primary key. Names are in the database's case. Filters run on the members,
 * and must depend on the row alone.
 */
public abstract sealed class View {
    private View() {}

    /** Starts a view with an entry for each group of a table's rows, in the map {@code name}. */
    public static Aggregate aggregate(String name, String table) {
        return new Aggregate(AggregateSpec.of(name, table));
    }

    /** Starts a view with an entry for each row of a table and all that belongs to it, in the map {@code name}. */
    public static Document document(String name, String table) {
        return new Document(new DocumentSpec(Names.of("A view's name", name), NodeSpec.of(table), null));
    }

    /** Starts children or a lookup that have settings, children or lookups of their own. */
    public static Nested nested(String table) {
        return new Nested(NodeSpec.of(table));
    }

    abstract ViewSpec spec();

    /**
     * Like {@code SELECT ... GROUP BY}. An entry has the columns of its group and then its measures. Measures pass over
     * NULL, and all but a count are null where there is no other value. A group without rows has no entry.
     */
    public static final class Aggregate extends View {
        private final AggregateSpec spec;

        private Aggregate(AggregateSpec spec) {
            this.spec = spec;
        }

        /**
         * Sets the columns of the groups, which give the keys as a primary key does for {@link CachedTable#of(String)}.
         * Without any there is always one entry, whose key is the view's name.
         */
        public Aggregate groupBy(String... columns) {
            return new Aggregate(spec.by(columns));
        }

        /** Takes only the rows that pass a test. */
        public Aggregate where(PredicateEx<RecordPart> filter) {
            return new Aggregate(spec.where(Objects.requireNonNull(filter, "filter")));
        }

        /** Adds the number of rows. */
        public Aggregate count(String field) {
            return new Aggregate(spec.with(AggregateSpec.Kind.COUNT, null, field));
        }

        /** Adds the number of rows in which a column is not NULL. */
        public Aggregate count(String column, String field) {
            return with(AggregateSpec.Kind.COUNT, column, field);
        }

        /** Adds the sum of a column of numbers: exact, or for floating-point numbers rounded once. */
        public Aggregate sum(String column, String field) {
            return with(AggregateSpec.Kind.SUM, column, field);
        }

        /** Adds the least value of a column of numbers, dates or times. */
        public Aggregate min(String column, String field) {
            return with(AggregateSpec.Kind.MIN, column, field);
        }

        /** Adds the greatest value of a column of numbers, dates or times. */
        public Aggregate max(String column, String field) {
            return with(AggregateSpec.Kind.MAX, column, field);
        }

        /** Adds the mean of a column of numbers, to 34 digits. */
        public Aggregate average(String column, String field) {
            return with(AggregateSpec.Kind.AVERAGE, column, field);
        }

        /** Stores the entries as objects in place of JSON, filled as by {@link RecordPart#toObject}. */
        public Aggregate as(Class<?> valueClass) {
            return new Aggregate(spec.as(Objects.requireNonNull(valueClass, "valueClass")));
        }

        @Override
        ViewSpec spec() {
            return spec;
        }

        private Aggregate with(AggregateSpec.Kind kind, String column, String field) {
            return new Aggregate(spec.with(kind, Names.of("A column's name", column), field));
        }
    }

    /**
     * A row with its children and the rows that it refers to. Keys are as for {@link CachedTable#of(String)}. A document
     * can have 64 children and lookups in all, at any depth, and an entry 64 Mi characters.
     */
    public static final class Document extends View {
        private final DocumentSpec spec;

        private Document(DocumentSpec spec) {
            this.spec = spec;
        }

        /**
         * Adds an array of the rows that refer to this one, in the order of their primary key.
         *
         * @param foreignKey the columns of {@code table} that hold this row's primary key
         */
        public Document children(String field, String table, String... foreignKey) {
            return children(field, nested(table), foreignKey);
        }

        /** Adds children with settings of their own. */
        public Document children(String field, Nested rows, String... foreignKey) {
            return with(spec.root().with(field, true, rows.node, foreignKey));
        }

        /**
         * Adds the row that this one refers to, or null if there is none.
         *
         * @param foreignKey the columns of this row that hold the primary key of {@code table}
         */
        public Document lookup(String field, String table, String... foreignKey) {
            return lookup(field, nested(table), foreignKey);
        }

        /** Adds a lookup with settings of its own. */
        public Document lookup(String field, Nested row, String... foreignKey) {
            return with(spec.root().with(field, false, row.node, foreignKey));
        }

        /** Shows only some columns of the row. */
        public Document columns(String... columns) {
            return with(spec.root().showing(columns));
        }

        /** Takes only the rows that pass a test. */
        public Document where(PredicateEx<RecordPart> filter) {
            return with(spec.root().where(Objects.requireNonNull(filter, "filter")));
        }

        /** Stores the entries as objects in place of JSON, filled as by {@link RecordPart#toObject}. */
        public Document as(Class<?> valueClass) {
            return new Document(
                    new DocumentSpec(spec.name(), spec.root(), Objects.requireNonNull(valueClass, "valueClass")));
        }

        @Override
        ViewSpec spec() {
            return spec;
        }

        private Document with(NodeSpec root) {
            return new Document(new DocumentSpec(spec.name(), root, spec.valueClass()));
        }
    }

    /** A table inside a {@link Document}, whose methods it has. */
    public static final class Nested {
        private final NodeSpec node;

        private Nested(NodeSpec node) {
            this.node = node;
        }

        /** Adds an array of the rows that refer to this one. */
        public Nested children(String field, String table, String... foreignKey) {
            return children(field, nested(table), foreignKey);
        }

        /** Adds children with settings of their own. */
        public Nested children(String field, Nested rows, String... foreignKey) {
            return new Nested(node.with(field, true, rows.node, foreignKey));
        }

        /** Adds the row that this one refers to. */
        public Nested lookup(String field, String table, String... foreignKey) {
            return lookup(field, nested(table), foreignKey);
        }

        /** Adds a lookup with settings of its own. */
        public Nested lookup(String field, Nested row, String... foreignKey) {
            return new Nested(node.with(field, false, row.node, foreignKey));
        }

        /** Shows only some columns. */
        public Nested columns(String... columns) {
            return new Nested(node.showing(columns));
        }

        /** Takes only the rows that pass a test. */
        public Nested where(PredicateEx<RecordPart> filter) {
            return new Nested(node.where(Objects.requireNonNull(filter, "filter")));
        }
    }
}
