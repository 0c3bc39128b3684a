package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.postgres.internal.position.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table as the catalog has it now.
 *
 * @param partitions all levels
 * @param heirs the tables that inherit from it, at all levels
 * @param placedBy the transaction that put it into its schema
 */
public record CatalogTable(
        Part root,
        List<Part> partitions,
        List<TableId> heirs,
        List<Attribute> attributes,
        int placedBy,
        boolean owned,
        boolean rowSecurity) {
    /**
     * A table or a partition.
     *
     * @param kind {@code pg_class.relkind}
     * @param identity {@code pg_class.relreplident}
     * @param indexes its unique indexes of plain columns that are never NULL, oldest first
     * @param changedBy the transaction that last changed its entry in the catalog
     * @param born whether it was created as a partition, and so had no rows before it was one
     * @param filled the columns in which older rows read as the default that the column was added with
     */
    public record Part(
            int oid,
            TableId id,
            char kind,
            boolean logged,
            char identity,
            List<Index> indexes,
            TableDefinition.Storage storage,
            int changedBy,
            boolean born,
            List<String> filled) {
        public boolean isPartitioned() {
            return kind == 'p';
        }

        public boolean logsWholeRows() {
            return identity == 'f';
        }

        /** Returns nothing if the key is deferrable, for then a statement can hold one key twice. */
        public List<String> primaryKey() {
            return columnsOf(index(Index::primary));
        }

        public boolean deferrableKey() {
            return indexes.stream().anyMatch(index -> index.primary() && index.deferrable());
        }

        /** Returns the columns that the log has of an old row, unless it has all. */
        public List<String> identityColumns() {
            return columnsOf(identityIndex());
        }

        public Optional<Index> identityIndex() {
            return index(index -> identity == 'd' ? index.primary() : identity == 'i' && index.identity());
        }

        /** Returns the oldest of some indexes that holds at every moment. */
        public Optional<Index> index(Predicate<Index> wanted) {
            return indexes.stream()
                    .filter(index -> !index.deferrable())
                    .filter(wanted)
                    .findFirst();
        }
    }

    /** A unique index. */
    public record Index(
            int oid, String name, List<String> columns, boolean primary, boolean identity, boolean deferrable) {}

    /**
     * A column.
     *
     * @param generated {@code pg_attribute.attgenerated}: empty, "s" for stored or "v" for virtual
     * @param version the transaction that last changed its entry in the catalog
     */
    public record Attribute(
            int number,
            String name,
            int type,
            int modifier,
            String generated,
            int collation,
            int version,
            boolean readable,
            Meaning meaning) {
        public boolean isGenerated() {
            return !generated.isEmpty();
        }
    }

    public int oid() {
        return root.oid();
    }

    public TableId id() {
        return root.id();
    }

    /** Returns the primary key's index, unless deletions are logged with other columns only; else any unique one. */
    public Optional<Index> keyIndex() {
        Optional<Index> identity = root.identityIndex();
        return root.index(Index::primary)
                .filter(primary ->
                        identity.isEmpty() || identity.get().columns().containsAll(primary.columns()))
                .or(() -> identity)
                .or(() -> root.index(index -> named(index.columns()).stream().noneMatch(Attribute::isGenerated)));
    }

    public List<String> key() {
        return columnsOf(keyIndex());
    }

    public List<Attribute> keyAttributes() {
        return named(key());
    }

    public Map<Integer, TableDefinition.Storage> storage() {
        return partitions.stream().collect(Collectors.toMap(Part::oid, Part::storage));
    }

    /** Returns the table and its partitions. */
    public List<Part> parts() {
        return Stream.concat(Stream.of(root), partitions.stream()).toList();
    }

    private List<Attribute> named(List<String> names) {
        return names.stream()
                .flatMap(name ->
                        attributes.stream().filter(column -> column.name().equals(name)))
                .toList();
    }

    private static List<String> columnsOf(Optional<Index> index) {
        return index.map(Index::columns).orElse(List.of());
    }
}
