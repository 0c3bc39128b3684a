package io.jetcdc.internal.sink;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.row.SourceTable;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the records of one table into {@link EntryWrite}s, in whatever order they come. */
final class TableWriter {
    private final SourceTable table;
    private final Context context;
    private final TargetMap target;
    private long sequenceSource;
    private long seed;
    private Owners.@Nullable Owner owner;
    private boolean looked;
    private boolean registered;
    private boolean checkpointed;
    private boolean covered;
    private final boolean marked;

    /** What is true of the table for now; see {@link #follow}. */
    private @Nullable Cutoff sweptBelow;

    private boolean inReading;

    /** What all tables of a processor work with. {@code registered} learns of a table that is about to be written. */
    record Context(
            RefreshSweeper.Parts parts,
            MapSinkSettings settings,
            Routing routing,
            UndoLog undo,
            BiConsumer<SourceTable, Boolean> registered) {}

    /** {@code covered} if the checkpoint that the job comes from has rows of the table. */
    TableWriter(SourceTable table, Context context, boolean covered) {
        this.covered = covered;
        this.marked = context.parts.job().marksSnapshot(table.source());
        this.table = table;
        this.context = context;
        this.target = context.parts.target();
        this.seed = SequenceFilter.seed(table, 0, context.parts.life());
    }

    boolean isOf(ChangeRecord record) {
        return table.table().table().equals(record.table())
                && table.source().equals(record.source())
                && table.table().schema().equals(record.schema())
                && table.table().database().equals(record.database());
    }

    /** Takes up the table's cutoffs. */
    void follow(List<Cutoff> cutoffs) {
        inReading = cutoffs.stream().anyMatch(Cutoff::reading);
        sweptBelow = cutoffs.stream()
                .filter(cutoff -> cutoff.sweep() != 0 && cutoff.life() == context.parts.life())
                .max(Cutoff.ORDER)
                .orElse(null);

        looked = false;
    }

    /** Forgets that the table had no entries, or would take those without an owner. */
    void lookAgain() {
        looked = false;
    }

    void checkpoint() {
        checkpointed = true;
    }

    void committed() {
        covered |= checkpointed;
    }

    void apply(ChangeRecord record) {
        boolean deletion = record.operation() == Operation.DELETE;
        if (record.superseded() || isBelowCutoff(record)) {
            return;
        } else if (!deletion && !record.value().missingColumns().isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "A change of " + table.table() + " lacks the columns "
                            + record.value().missingColumns()
                            + ", and would overwrite the map's entry without them.",
                    "have the database send whole rows:"
                            + " record type PG_FULL on YugabyteDB, REPLICA IDENTITY FULL on PostgreSQL.");
        }
        RowProbe probe = new RowProbe(record, null);
        FunctionEx<? super ChangeRecord, ?> keyFn = context.settings.keyFn();
        Object mapKey = deletion ? probe.tryKey(keyFn) : keyFn.apply(probe);
        if (mapKey != null && context.routing.isByKey(probe, mapKey)) {
            applyByKey(record, target.key(mapKey), Owners.Layout.BY_KEY);
            return;
        } else if (mapKey == null && !probe.sawRow()) {
            keyFn.apply(record);
            throw nullKey(record);
        }
        Object key = mapKey == null ? null : target.key(mapKey);
        Object ofKeyAlone = probe.sawRow() ? keyOf(new RowProbe(record, record.key())) : key;
        Owners.Owner known = find();
        if (ofKeyAlone != null
                && (key == null ? deletion : key.equals(ofKeyAlone))
                && (known == null || known.layout() != Owners.Layout.BY_ROW)) {
            applyByKey(record, ofKeyAlone, Owners.Layout.BY_TABLE);
        } else {
            applyByRow(record, key, ofKeyAlone);
        }
    }

    private void applyByKey(ChangeRecord record, Object key, Owners.Layout layout) {
        long fingerprint = target.fingerprint(key);
        if (!admit(record, fingerprint)) {
            return;
        }
        Object value = valueOf(record);
        Owners.Owner writer = value == null ? find(layout) : register(layout);
        // Where tables share a map, a row that moves between them must not be undone by a late record of the first.
        boolean overtaken = value != null
                && context.parts.owners().hasClaims(false)
                && !context.parts
                        .recent()
                        .admit(
                                SequenceFilter.mix(record.sequenceSource()
                                        + context.parts.life()
                                        + SequenceFilter.mix(fingerprint)),
                                record.sequenceValue());
        if (writer != null) {
            add(record, EntryWrite.of(writer, key, overtaken ? null : value));
        }
    }

    private void applyByRow(ChangeRecord record, @Nullable Object key, @Nullable Object ofKeyAlone) {
        String row = record.key().toJson();
        if (!admit(record, EntryWrite.fingerprint(target, row))
                || (ofKeyAlone != null && wasWrittenLater(record, ofKeyAlone))) {
            return;
        }
        Object value = valueOf(record);
        if (key == null && value != null) {
            throw nullKey(record);
        }
        if (value != null || find() != null) {
            add(
                    record,
                    new EntryWrite(
                            register(Owners.Layout.BY_ROW), row, key, value, () -> formerKeys(record, ofKeyAlone)));
        }
    }

    /** Tells whether a newer record of the row came before its table's keys were noted. */
    private boolean wasWrittenLater(ChangeRecord record, Object ofKeyAlone) {
        return context.parts
                .recent()
                .reaches(SequenceFilter.mix(seed + target.fingerprint(ofKeyAlone)), record.sequenceValue() + 1);
    }

    /** A row may have been written before its table's keys were noted. */
    private List<Object> formerKeys(ChangeRecord record, @Nullable Object ofKeyAlone) {
        RecordPart old = record.oldValue();
        Object before = old != null && old.missingColumns().isEmpty() ? keyOf(new RowProbe(record, old)) : null;
        return Stream.of(before, ofKeyAlone).filter(Objects::nonNull).toList();
    }

    private void add(ChangeRecord record, EntryWrite write) {
        // A row can overtake its SYNC_BEGIN. Its number then tells that it is not of the first snapshot, which a job
        // from saved state goes on with although it finds the map filled.
        boolean swept = inReading || ((marked || covered) && record.sequenceValue() != 0);
        if (write.value() != null
                && record.operation() == Operation.SYNC
                && !swept
                && context.parts.job().guarantee() != ProcessingGuarantee.NONE) {
            context.undo.add(table, write);
        }
        context.parts.buffer().add(write);
    }

    private boolean isBelowCutoff(ChangeRecord record) {
        return sweptBelow != null
                && sweptBelow.sequenceSource() == record.sequenceSource()
                && record.sequenceValue() < sweptBelow.sequence();
    }

    private boolean admit(ChangeRecord record, long fingerprint) {
        if (record.sequenceSource() != sequenceSource) {
            sequenceSource = record.sequenceSource();
            seed = SequenceFilter.seed(table, sequenceSource, context.parts.life());
        }
        return context.parts.recent().admit(SequenceFilter.mix(seed + fingerprint), record.sequenceValue());
    }

    private @Nullable Object valueOf(ChangeRecord record) {
        Object value = record.operation() == Operation.DELETE
                ? null
                : context.settings.valueFn().apply(record);
        return value == null ? null : target.value(value);
    }

    private @Nullable Object keyOf(RowProbe probe) {
        Object key = probe.tryKey(context.settings.keyFn());
        return key == null ? null : target.key(key);
    }

    private Owners.@Nullable Owner find() {
        if (!registered && !looked) {
            looked = true;
            owner = context.parts.owners().find(table);
        }
        return owner;
    }

    /** Returns the owner for a removal, which lists a table only to correct its layout. */
    private Owners.@Nullable Owner find(Owners.Layout layout) {
        Owners.Owner found = find();
        return found != null && found.layout() != null ? register(layout) : found;
    }

    private Owners.Owner register(Owners.Layout layout) {
        Owners.Owner known = owner;
        if (!registered || known == null || known.layout() != layout) {
            Owners.Owner before = context.parts.owners().find(table);
            known = context.parts.owners().register(table, layout);
            owner = known;
            registered = true;
            context.registered.accept(
                    table, before != null && RefreshSweeper.isByKey(before) != RefreshSweeper.isByKey(known));
        }
        return known;
    }

    private CdcException nullKey(ChangeRecord record) {
        return new CdcException(
                CdcException.Kind.DESTINATION,
                "The key function of the sink to '" + target.name() + "' gave null for a "
                        + record.operation() + " of " + table.table()
                        + ".",
                "take the key from record.key(), or return null from the value function for such rows.");
    }
}
