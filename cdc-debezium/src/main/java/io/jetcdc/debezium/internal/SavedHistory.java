package io.jetcdc.debezium.internal;

import io.debezium.config.Configuration;
import io.debezium.document.Document;
import io.debezium.document.DocumentReader;
import io.debezium.document.DocumentWriter;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistoryListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The schema history that goes into Jet's snapshots. Debezium creates it by name, and it finds its list by an id. */
public final class SavedHistory extends AbstractSchemaHistory {
    static final String CLASS_KEY = "schema.history.internal";
    static final String ID_KEY = "schema.history.internal.jetcdc.id";

    private static final Map<String, Entries> OPEN = new ConcurrentHashMap<>();
    /** Statements that can hold a password and define no table. MariaDB logs them as they were typed. */
    private static final Pattern ACCOUNTS = Pattern.compile(
            "(?is)\\A(?:\\s|/\\*.*?\\*/)*+(?:(?:create|alter)\\s+(?:or\\s+replace\\s+)?(?:user|role|server)"
                    + "|grant|set\\s+password)\\b");

    private Entries entries = new Entries(List.of());
    private HistoryRecordComparator order = HistoryRecordComparator.INSTANCE;

    /** Makes entries known to the histories that are configured with {@code id}, until the result is run. */
    static Runnable open(String id, Entries entries) {
        OPEN.put(id, entries);
        return () -> OPEN.remove(id);
    }

    @Override
    public void configure(
            Configuration config, HistoryRecordComparator comparator, SchemaHistoryListener listener, boolean catalog) {
        super.configure(config, comparator, listener, catalog);
        entries = Objects.requireNonNull(OPEN.get(config.getString(ID_KEY, "")), "the source has ended");
        order = Objects.requireNonNullElse(comparator, order);
    }

    /** The history runs ahead of the offset. What the log will bring again goes, or it would later be applied twice. */
    @Override
    public void recover(Map<Map<String, ?>, Map<String, ?>> offsets, Tables schema, DdlParser parser)
            throws InterruptedException {
        Map<Document, HistoryRecord> stops = new HashMap<>();
        offsets.forEach((partition, offset) -> {
            HistoryRecord stop = new HistoryRecord(partition, offset, null, null, null, null, null);
            stops.put(stop.document().getDocument("source"), stop);
        });
        entries.replace(entries.list().stream()
                .filter(entry -> {
                    HistoryRecord record = parse(entry);
                    HistoryRecord stop = stops.get(record.document().getDocument("source"));
                    return stop == null || (order.isAtOrBefore(record, stop) && !isNextByGtid(record, stop));
                })
                .toList());
        super.recover(offsets, schema, parser);
    }

    @Override
    protected void storeRecord(HistoryRecord record) {
        if (ACCOUNTS.matcher(record.document().getString("ddl", "")).find()) {
            return;
        }
        try {
            entries.add(DocumentWriter.defaultWriter().write(record.document()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {
        entries.list().forEach(entry -> records.accept(parse(entry)));
    }

    @Override
    public boolean exists() {
        return !entries.list().isEmpty();
    }

    @Override
    public boolean storageExists() {
        return true;
    }

    /** A statement is filed under the GTIDs before it, so one filed under the offset's own is still to come. */
    private static boolean isNextByGtid(HistoryRecord record, HistoryRecord stop) {
        Document position = record.document().getDocument("position");
        String gtids = position.getString("gtids");
        return gtids != null
                && !position.has("snapshot")
                && gtids.equals(stop.document().getDocument("position").getString("gtids"));
    }

    private static HistoryRecord parse(String entry) {
        try {
            return new HistoryRecord(DocumentReader.defaultReader().read(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The entries of one source, written by Debezium's threads and saved by ours. */
    static final class Entries {
        private final List<String> added = new ArrayList<>();
        private List<String> list;

        Entries(List<String> restored) {
            list = List.copyOf(restored);
        }

        synchronized List<String> list() {
            if (!added.isEmpty()) {
                added.addAll(0, list);
                replace(added);
            }
            return list;
        }

        synchronized void add(String entry) {
            added.add(entry);
        }

        synchronized void replace(List<String> entries) {
            list = List.copyOf(entries);
            added.clear();
        }
    }
}
