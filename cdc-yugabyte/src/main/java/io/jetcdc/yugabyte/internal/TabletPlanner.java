package io.jetcdc.yugabyte.internal;

import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.SourceState;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which tablets there are to read. Only the first processor plans, because two that list a table on either side
 * of a split would disagree. Any step can be repeated after a lost connection.
 */
final class TabletPlanner {
    /** The server adds a new table to a stream in the background. */
    private static final Duration JOIN_TIME = Duration.ofMinutes(5);

    private final Settings settings;
    private final CaptureContext<?> context;
    private final YugabyteCatalog catalog;
    private final Streams streams;
    private final YugabyteStartChecks checks;
    private final StreamFormat format;
    private final PartitionCheck partitions;
    private final Consumer<String> created;
    /** By table id, what the checkpoint held. A processor that had saved nothing yet leaves gaps in it. */
    private final Map<String, List<TabletState>> restored = new HashMap<>();

    private final Map<String, TableId> planned = new HashMap<>();
    private final Set<String> keyless = new HashSet<>();
    private final Map<String, Long> awaitedSince = new HashMap<>();
    private final List<TabletState> unpublished = new ArrayList<>();
    private @Nullable SourceState base;
    private boolean replaced;

    TabletPlanner(Settings settings, CaptureContext<?> context, Cluster cluster, Consumer<String> created) {
        this.settings = settings;
        this.context = context;
        this.created = created;
        catalog = new YugabyteCatalog(cluster, settings.database());
        streams = new Streams(cluster, catalog, settings);
        checks = new YugabyteStartChecks(settings, cluster);
        format = StreamFormat.of(settings, cluster, catalog);
        partitions = new PartitionCheck(settings, catalog, format);
    }

    void check() {
        enforce(checks.run(!context.restored().isEmpty()));
        checkPartitions(catalog.tables());
    }

    /** Returns the first plan: what was restored, and the tablets of every other table. */
    SourceState start() {
        if (base == null) {
            base = context.restored().isEmpty() ? begin() : restore();
        }
        while (!survey(base, settings.network().timeout())) {
            context.pause(settings.pollInterval());
        }
        return publish(base);
    }

    /** Returns the tablets of the tables that have been created since the last plan. */
    SourceState discover(SourceState plan) {
        survey(plan, JOIN_TIME);
        return publish(plan);
    }

    void dropOwnStream() {
        streams.dropOwn(context.store());
    }

    private SourceState begin() {
        if (!settings.is(StartMode.STREAM_ONLY) && context.store().heldTables() != null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "A map or a topic that this job feeds holds rows already, and a snapshot of YugabyteDB cannot tell it which of them are gone.",
                    "clear the map or delete the topics, and submit the job again with a processing guarantee.");
        }
        String given = settings.streamId();
        String recordType = given == null
                ? streams.ownRecordType().name()
                : Streams.option(requireStream(given), "record_type", "CHANGE");
        String id = format.sharedStream(() -> given == null ? firstStream() : given);
        List<String> withoutSnapshot = settings.is(StartMode.STREAM_ONLY)
                ? List.copyOf(catalog.tables().keySet())
                : List.of();
        return new SourceState(1, id, recordType, withoutSnapshot, List.of());
    }

    private String firstStream() {
        if (!replaced && !context.hasCheckpoints() && !settings.is(StartMode.STREAM_ONLY)) {
            // A job with no guarantee starts over at a restart, and its earlier stream has no snapshot left.
            dropOwnStream();
        }
        replaced = true;
        return ownStream(null);
    }

    private void checkPartitions(Map<String, TableId> tables) {
        SourceStore store = context.store();
        enforce(partitions.run(
                tables, id -> store.get("rows/" + id) != null, id -> store.put("rows/" + id, new byte[0])));
    }

    private void enforce(List<Finding> findings) {
        Finding.enforce(settings.source().name(), findings, context.logger());
    }

    private SourceState restore() {
        SourceState saved = SourceState.merge(context.restored());
        if (!format.canResume(saved.streamId())) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "The saved state is of "
                            + (saved.streamId().isEmpty() ? "legacy streams" : "stream " + saved.streamId())
                            + ", and the source is set to read another.",
                    "set it back, or start without the saved state.");
        }
        for (TabletState tablet : saved.tablets()) {
            List<TableState> kept = tablet.tables().stream()
                    .filter(table ->
                            settings.source().filter().keeps(table.definition().name()))
                    .toList();
            if (!kept.isEmpty()) {
                unpublished.add(tablet.withTables(kept));
                kept.forEach(table -> restored.computeIfAbsent(table.id(), id -> new ArrayList<>())
                        .add(tablet));
            }
        }
        return saved.with(List.of());
    }

    private SourceState publish(SourceState plan) {
        SourceState batch = plan.with(unpublished);
        unpublished.clear();
        return batch;
    }

    /** Plans the tables that are new, and tells whether none is left to wait for. */
    private boolean survey(SourceState plan, Duration patience) {
        Map<String, TableId> tables = catalog.tables();
        checkPartitions(tables);
        String shared = format.listingStream(plan.streamId());
        Set<String> inStream = shared == null
                ? tables.keySet()
                : Set.copyOf(requireStream(shared).getTableIdList());
        planned.forEach((id, name) -> requireCaptured(id, name, tables, inStream, plan));
        restored.forEach((id, tablets) -> tablets.get(0).tables().stream()
                .filter(table -> table.id().equals(id))
                .forEach(table -> requireCaptured(id, table.definition().name(), tables, inStream, plan)));
        awaitedSince.keySet().retainAll(tables.keySet());
        tables.forEach((id, name) -> {
            boolean wanted =
                    restored.containsKey(id) || settings.source().filter().keeps(name);
            if (!wanted
                    || planned.containsKey(id)
                    || keyless.contains(id)
                    || (!format.awaitsNewTables() && !inStream.contains(id))) {
                return;
            }
            long since = awaitedSince.computeIfAbsent(id, key -> System.nanoTime());
            if (plan(plan, id, name, inStream.contains(id))) {
                awaitedSince.remove(id);
            } else if (System.nanoTime() - since > patience.toNanos()) {
                throw new CdcException(
                        YugabyteStartChecks.outsideStream(name, plan.streamId()).toString());
            }
        });
        return awaitedSince.isEmpty();
    }

    private boolean plan(SourceState plan, String id, TableId name, boolean inStream) {
        try {
            TableColumns definition = catalog.definition(id, name);
            if (!YugabyteCatalog.hasKey(definition)) {
                keyless.add(id);
                context.logger().warning("The table " + name + " has no primary key, and is not captured");
                return true;
            }
            enforce(format.check(definition));
            return inStream && planTablets(plan, definition);
        } catch (Refusal e) {
            // A table that is being created or dropped.
            if (e.reason() == Refusal.Reason.MISSING) {
                return false;
            }
            throw e;
        }
    }

    private boolean planTablets(SourceState plan, TableColumns table) {
        List<TabletState> known = restored.getOrDefault(table.id(), List.of());
        String streamId = format.streamOf(plan.streamId(), known, () -> ownStream(table.id()));
        List<Tablet> tablets = format.tablets(streamId, table.id());
        if (!YugabyteCatalog.fill(tablets, "", "")) {
            return false;
        }
        TableState start = TableState.planned(table, !plan.withoutSnapshot().contains(table.id()));
        tablets.stream()
                .filter(tablet -> known.stream().noneMatch(saved -> overlap(saved.tablet(), tablet)))
                .forEach(tablet -> unpublished.add(TabletState.planned(streamId, tablet, start)));
        planned.put(table.id(), table.name());
        restored.remove(table.id());
        return true;
    }

    private String ownStream(@Nullable String tableId) {
        String id = streams.own(context.store(), tableId);
        created.accept(id);
        context.logger()
                .info(
                        "Source '" + settings.source().name() + "' reads its own stream " + id + ". The stream makes"
                                + " the server keep changes: when the job has ended for good, drop it with YugabyteCdcSources.dropStream");
        return id;
    }

    private StreamInfo requireStream(String id) {
        StreamInfo stream = streams.find(id);
        if (stream == null) {
            throw new CdcException(
                    CdcException.Kind.POSITION, "Stream " + id + " has been dropped.", Refusal.START_ANEW);
        }
        return stream;
    }

    private static void requireCaptured(
            String id, TableId name, Map<String, TableId> tables, Set<String> inStream, SourceState plan) {
        if (!tables.containsKey(id)) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The table " + name + " was dropped, truncated or rewritten, which YugabyteDB does not"
                            + " stream.",
                    "leave it out with setTableExcludeList and resume the job; or " + Refusal.START_ANEW);
        }
        if (!inStream.contains(id)) {
            throw new CdcException(
                    YugabyteStartChecks.outsideStream(name, plan.streamId()).toString());
        }
    }

    private static boolean overlap(Tablet a, Tablet b) {
        return startsBeforeEnd(a, b) && startsBeforeEnd(b, a);
    }

    private static boolean startsBeforeEnd(Tablet a, Tablet b) {
        return b.keyRangeEnd().isEmpty() || a.keyRangeStart().compareTo(b.keyRangeEnd()) < 0;
    }
}
