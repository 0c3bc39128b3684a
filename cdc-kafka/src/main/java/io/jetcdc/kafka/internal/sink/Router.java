package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Finds a record's {@link Route}, and notices when a table's keys no longer look like those in its topic. */
final class Router {
    private final SinkSettings settings;
    private final DataTopics topics;
    private final Inventory inventory;
    private final JobSources sources;
    private final @Nullable Registry registry;
    private final MessageDecoder decoder;
    private final Map<SourceTable, Route> routes = new HashMap<>();
    private @Nullable Route last;

    Router(
            SinkSettings settings,
            DataTopics topics,
            Inventory inventory,
            JobSources sources,
            @Nullable Registry registry) {
        this.settings = settings;
        this.topics = topics;
        this.inventory = inventory;
        this.sources = sources;
        this.registry = registry;
        this.decoder = new MessageDecoder(registry);
    }

    /** Returns null for a marker that does not describe its table, if that has no topic. */
    @SuppressWarnings("ReferenceEquality") // A short cut: a table's records mostly share one instance.
    @Nullable
    Route routeOf(RowChange change) {
        TableSchema schema = change.tableSchema();
        if (last == null || last.schema != schema || !last.table.source().equals(change.source())) {
            SourceTable table = new SourceTable(change.source(), schema.id());
            Route known = routes.get(table);
            if (known != null && known.schema.equals(schema)) {
                known.schema = schema;
            } else if (known == null || !schema.columns().isEmpty()) {
                routes.compute(table, (same, old) -> open(table, change, old));
            }
            last = routes.get(table);
        }
        return last;
    }

    private @Nullable Route open(SourceTable table, RowChange change, @Nullable Route old) {
        TableSchema schema = change.tableSchema();
        boolean described = !schema.columns().isEmpty();
        String topic = settings.topic().topicOf(schema.id());
        if (!described && !topics.exists(topic)) {
            return null;
        }
        KeyPlacement placement = topics.placement(topic, schema.keySize() > 0);
        boolean isNew = !inventory.tables.containsKey(table);
        boolean debezium = Formats.isDebezium(settings.format());
        if (isNew && debezium) {
            requireOwnTopic(table, topic);
        }
        TableOwner owner = sources.ownerOf(table);
        ConsumerRecord<byte[], byte[]> sample =
                isNew || debezium ? topics.tail(topic).lastOf(schema.id(), owner, decoder, settings.format()) : null;
        Inventory.KnownTable known = inventory.tables.computeIfAbsent(table, first -> new Inventory.KnownTable(topic));
        boolean keyless = described
                ? schema.keySize() == 0
                : known.keyForm == Inventory.KEYLESS || (sample != null && isKeyless(sample));
        Route route = new Route(
                table,
                known,
                owner,
                placement,
                schema,
                settings.encoder(schema, sources.productOf(table), registry),
                keyless && topics.isCompacted(topic));
        route.blank = old != null ? old.blank : (isNew || debezium) && topics.wasBlank(topic);
        if (described) {
            boolean fits =
                    sample == null || (isKeyless(sample) ? keyless : !keyless && route.encoder.adopt(sample.key()));
            long form = keyless
                    ? Inventory.KEYLESS
                    : UUID.nameUUIDFromBytes(route.encoder.keyForm().getBytes(UTF_8))
                            .getLeastSignificantBits();
            if (!route.blank && (known.keyForm == Inventory.UNKNOWN ? !fits : known.keyForm != form)) {
                rekey(route, change);
            }
            known.keyForm = form;
        } else if (keyless) {
            known.keyForm = Inventory.KEYLESS;
        }
        return route;
    }

    /** Tells whether a message's key is its row's. Maxwell's own values need not list the key's columns. */
    static boolean isKeyed(RowChange change, byte[] key) {
        return change.tableSchema().keySize() > 0 || new String(key, UTF_8).contains("\"pk.");
    }

    private boolean isKeyless(ConsumerRecord<byte[], byte[]> message) {
        RowChange change = Ownership.tryDecode(decoder, message);
        return message.key() == null || change == null || !isKeyed(change, message.key());
    }

    private void requireOwnTopic(SourceTable table, String topic) {
        inventory.tables.forEach((other, known) -> {
            if (known.topic.equals(topic)
                    && !other.table().toString().equals(table.table().toString())) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        other.table() + " and " + table.table() + " would share the topic " + topic
                                + ", and Debezium's keys do not name their table.",
                        "put {schema} into the topic.");
            }
        });
    }

    /** Each row must be written under its new key, and the old one swept. */
    private void rekey(Route route, RowChange change) {
        String problem = "The keys of " + route.table.table() + " no longer have the form of those in the topic "
                + route.known.topic;
        if (!Formats.hasMarkers(settings.format())) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    problem + ", and consumers of the format " + Formats.nameOf(settings.format())
                            + " would take the removal of an old key for that of its row.",
                    "write to another topic, or delete this one and resume. The table is then read again.");
        }
        boolean beingRead = change.operation() == Operation.SYNC_BEGIN
                || (route.known.readingSince > 0 && route.known.readingIsEmpty);
        if (!beingRead) {
            sources.readAgain(Set.of(route.table), problem);
        }
    }
}
