package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.kafka.internal.format.TableEncoder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** What a sink knows of its topics and of the tables in them. It is part of the {@link CommitRecord}. */
final class Inventory {
    /** Stands for a key form that is not known. */
    static final long UNKNOWN = 0;

    static final long KEYLESS = 1;

    /** Tells this inventory's epochs from those of an earlier one whose position was deleted. */
    int lineage = ThreadLocalRandom.current().nextInt();
    /** Rises with each TRUNCATE and each beginning of a reading. */
    long epoch;
    /** The {@link SinkSettings#layout}, or empty if it is not known. */
    String layout = "";
    /** The id and the text of the request to read tables again, or empty. */
    String request = "";

    final Map<String, KnownTopic> topics = new TreeMap<>();
    final Map<SourceTable, KnownTable> tables = new LinkedHashMap<>();

    /** @param id Kafka's, which differs once a topic has been deleted and made anew; or empty */
    record KnownTopic(String id, KeyPlacement placement) {}

    static final class KnownTable {
        final String topic;
        /** A hash of {@link TableEncoder#keyForm}. */
        long keyForm = UNKNOWN;
        /** The epoch in which the reading under way began, or 0. */
        long readingSince;
        /** Whether that reading has yet to send a row. */
        boolean readingIsEmpty;
        /** Its keys that were last written before this epoch are gone; 0 once they have their tombstones. */
        long sweepBelow;

        KnownTable(String topic) {
            this.topic = topic;
        }
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(lineage);
        Wire.writeString(out, layout);
        Wire.writeCount(out, topics.size());
        for (Map.Entry<String, KnownTopic> topic : topics.entrySet()) {
            Wire.writeString(out, topic.getKey());
            Wire.writeString(out, topic.getValue().id);
            Wire.writeLong(out, topic.getValue().placement.code());
        }
        Wire.writeCount(out, tables.size());
        for (Map.Entry<SourceTable, KnownTable> entry : tables.entrySet()) {
            KnownTable table = entry.getValue();
            Wire.writeString(out, entry.getKey().text());
            Wire.writeString(out, table.topic);
            out.writeLong(table.keyForm);
            out.writeLong(table.readingSince);
            out.writeBoolean(table.readingIsEmpty);
            out.writeLong(table.sweepBelow);
        }
        out.writeLong(epoch);
        Wire.writeString(out, request);
    }

    static Inventory read(DataInput in) throws IOException {
        Inventory inventory = new Inventory();
        inventory.lineage = in.readInt();
        inventory.layout = Wire.readString(in);
        for (int left = Wire.readCount(in); left > 0; left--) {
            inventory.topics.put(
                    Wire.readString(in), new KnownTopic(Wire.readString(in), KeyPlacement.of(Wire.readInt(in))));
        }
        for (int left = Wire.readCount(in); left > 0; left--) {
            SourceTable id = SourceTable.parse(Wire.readString(in));
            KnownTable table = new KnownTable(Wire.readString(in));
            table.keyForm = in.readLong();
            table.readingSince = in.readLong();
            table.readingIsEmpty = in.readBoolean();
            table.sweepBelow = in.readLong();
            inventory.tables.put(id, table);
        }
        inventory.epoch = in.readLong();
        inventory.request = Wire.readString(in);
        return inventory;
    }

    /** Format 1 has only the topics, with their numbers of partitions. */
    static Inventory readVersion1(DataInput in) throws IOException {
        Inventory inventory = new Inventory();
        for (int left = in.readInt(); left > 0; left--) {
            inventory.topics.put(in.readUTF(), new KnownTopic("", new KeyPlacement(in.readInt(), false)));
        }
        return inventory;
    }
}
