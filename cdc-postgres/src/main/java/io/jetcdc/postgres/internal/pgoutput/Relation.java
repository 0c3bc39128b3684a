package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.postgres.internal.position.KnownTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table or a partition as the log describes it: as it was when the rows that follow were written. */
record Relation(int oid, String schema, String name, boolean logsWholeRows, List<Attribute> attributes) {

    /** A column, and whether an old row has it. */
    record Attribute(boolean inIdentity, String name, int type, int modifier) {}

    static Relation read(PgOutputMessage message) {
        int oid = message.int32();
        String schema = message.name();
        String name = message.name();
        boolean full = message.int8() == 'f';
        List<Attribute> attributes = new ArrayList<>();
        for (int left = message.int16(); left > 0; left--) {
            attributes.add(new Attribute((message.int8() & 1) != 0, message.name(), message.int32(), message.int32()));
        }
        return new Relation(oid, schema, name, full, attributes);
    }

    boolean isNamed(TableId id) {
        return name.equals(id.table()) && schema.equals(id.schema());
    }

    /** Returns where the known key's columns stand now, following a rename, or null if they are gone. */
    @Nullable
    List<Integer> locateKey(KnownTable known) {
        List<String> before =
                known.schema().columns().stream().map(Column::name).toList();
        List<String> names = attributes.stream().map(Attribute::name).toList();
        List<Integer> key = new ArrayList<>();
        for (int n = 0; n < known.key().size(); n++) {
            int index = names.indexOf(before.get(known.schema().keyColumn(n)));
            if (index < 0) {
                index = known.key().get(n);
                if (index >= names.size() || before.contains(names.get(index))) {
                    return null;
                }
            }
            key.add(index);
        }
        return key;
    }

    /** Returns the columns of the replica identity; none if that is the whole row. */
    List<Integer> identity() {
        return IntStream.range(0, attributes.size())
                .filter(index -> !logsWholeRows && attributes.get(index).inIdentity())
                .boxed()
                .toList();
    }

    /** Tells whether old rows say which row they are, given the key's columns or none for a table without a key. */
    boolean identifies(List<String> key) {
        List<String> identity = namesOf(identity());
        // With no identity at all, the server allows inserts only.
        return identity.isEmpty() || (!key.isEmpty() && identity.containsAll(key));
    }

    List<String> namesOf(List<Integer> indexes) {
        return indexes.stream().map(index -> attributes.get(index).name()).toList();
    }
}
