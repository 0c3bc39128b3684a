package io.jetcdc.testkit.yugabyte;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code yb.cdc.CDCService} on one tablet server. */
final class CdcService implements RpcServer.Service {
    private static final Map<Long, String> RECORD_TYPES = Map.of(1L, "CHANGE", 6L, "PG_FULL");

    private final Store store;
    private final int number;

    CdcService(Store store, int number) {
        this.store = store;
        this.number = number;
    }

    static Message logCheckpoint(long index) {
        return new Message()
                .message(1, new Message().number(1, Long.signum(index)).number(2, index));
    }

    @Override
    public @Nullable Message call(String method, Message request) {
        synchronized (store) {
            return switch (method) {
                case "CreateCDCStream" -> store.behaviour.legacy ? createLegacy(request) : create(request);
                case "DeleteCDCStream" -> {
                    store.streams.remove(stream(request.text(1)).id);
                    yield new Message();
                }
                case "GetChanges" -> changes(request);
                case "GetTabletListToPollForCDC" -> store.behaviour.legacy ? null : tabletsToPoll(request);
                case "GetCheckpoint" -> checkpoint(request);
                case "SetCDCCheckpoint" -> setCheckpoint(request);
                default -> null;
            };
        }
    }

    private Message create(Message request) {
        if (request.has(1) || request.numberOr(5, 1) != 2) {
            throw Refused.invalid("xCluster stream should be created on master");
        }
        if (request.numberOr(6, 0) != 2
                || request.numberOr(3, 1) != 3
                || !request.text(4).equals(Store.DATABASE)) {
            throw Refused.invalid("An EXPLICIT checkpoint type, the format PROTO and a database are required");
        }
        String recordType = RECORD_TYPES.getOrDefault(request.numberOr(2, 1), "PG_NOTHING");
        return new Message().text(3, store.createStream(recordType, "EXPLICIT", request.numberOr(9, 0)).id);
    }

    private Message createLegacy(Message request) {
        SimulatedTable table = store.tables.get(request.text(1));
        if (table == null) {
            throw Refused.invalid("Table ID is required to create CDC stream");
        }
        Stream stream = new Stream(store.newId(), "CHANGE", "IMPLICIT", table);
        store.streams.put(stream.id, stream);
        return new Message().text(2, stream.id);
    }

    private Message tabletsToPoll(Message request) {
        Stream stream = stream(request.message(1).text(1));
        SimulatedTable table = store.tables.get(request.message(1).text(2));
        if (table == null || !stream.includes(table)) {
            throw new Refused(3, Refused.NOT_FOUND, "Table not found under stream");
        }
        Message answer = new Message();
        for (SimulatedTablet tablet : table.tablets) {
            boolean listed = !request.text(2).isEmpty()
                    ? tablet.parent != null && tablet.parent.id.equals(request.text(2))
                    : isListed(stream, tablet);
            if (listed) {
                Stream.Progress stored = stream.ofLog(tablet);
                answer.message(
                        2,
                        new Message()
                                .message(1, MasterService.locations(store, tablet))
                                .message(2, Poll.checkpoint(stored.index, "", 0, stored.time)));
            }
        }
        return answer;
    }

    /** A parent that has been read hides its descendants until both its children have been read too. */
    private static boolean isListed(Stream stream, SimulatedTablet tablet) {
        for (SimulatedTablet ancestor = tablet.parent; ancestor != null; ancestor = ancestor.parent) {
            if (stream.ofLog(ancestor).polled && !stream.hasLeft(ancestor)) {
                return false;
            }
        }
        return tablet.children.isEmpty() || (stream.ofLog(tablet).polled && !stream.hasLeft(tablet));
    }

    private Message checkpoint(Message request) {
        Stream stream = stream(request.text(1));
        SimulatedTablet tablet = tablet(stream, request.text(2));
        SimulatedTable table = store.tables.get(request.text(3));
        Stream.Progress stored = table == null ? stream.ofLog(tablet) : stream.ofSnapshot(tablet, table);
        Message answer = new Message().message(2, logCheckpoint(stored.index)).number(4, stored.time);
        return stored.snapshotDue ? answer.text(3, "") : answer;
    }

    private Message setCheckpoint(Message request) {
        Stream stream = stream(request.require(1, 3, 4).text(3));
        SimulatedTablet tablet = tablet(stream, request.text(4));
        long index = request.message(1).message(1).require(1, 2).numberOr(2, 0);
        boolean bootstrap = request.numberOr(6, 0) == 1;
        if (stream.ofLog(tablet).index > 0) {
            throw new IllegalStateException("SetCDCCheckpoint resets a tablet that has begun");
        }
        stream.ofLog(tablet).set(bootstrap ? tablet.reveal() : index, store.tick(), !bootstrap);
        return new Message();
    }

    private Message changes(Message request) {
        Stream stream = stream(request.text(request.has(6) ? 6 : 1));
        SimulatedTablet tablet = tablet(stream, request.require(2).text(2));
        if (tablet.leader == number) {
            store.callsToLeaders++;
        } else {
            store.forwardedCalls++;
        }
        if (stream.table != null) {
            return legacyChanges(stream.ofLog(tablet), tablet, request);
        }
        if (stream.expired || stream.ofLog(tablet).index < 0) {
            throw new Refused(9, Refused.INTERNAL, "Stream ID " + stream.id + " is expired for Tablet ID " + tablet.id);
        }
        if (request.has(3)) {
            throw new IllegalArgumentException("from_checkpoint overrides the checkpoint of an SDK stream");
        }
        Poll poll = new Poll(store, stream, tablet, request);
        if (tablet.electing) {
            tablet.electing = false;
            // Leadership is checked after the reading, so the answer holds records too.
            return new Refused(2, Refused.NOT_FOUND, "Not leader for " + tablet.id).addTo(poll.answer());
        }
        return poll.answer();
    }

    /** Reading from a checkpoint acknowledges it. Without one, reading starts at the stored one. */
    private Message legacyChanges(Stream.Progress stored, SimulatedTablet tablet, Message request) {
        long from =
                request.has(3) ? request.message(3).message(1).require(1, 2).numberOr(2, 0) : Math.max(0, stored.index);
        if (from < stored.index) {
            throw new Refused(5, Refused.NOT_FOUND, "The logs from index " + from + " have been garbage collected");
        }
        stored.index = from;
        List<Message> records = tablet.legacyLog.stream()
                .skip(from)
                .limit(store.behaviour.recordsPerAnswer)
                .toList();
        Message answer = new Message();
        records.forEach(record -> answer.message(4, record));
        return answer.message(5, logCheckpoint(from + records.size()));
    }

    private Stream stream(String id) {
        Stream stream = store.streams.get(id);
        if (stream == null) {
            throw new Refused(9, Refused.NOT_FOUND, "Could not find CDC stream " + id);
        }
        return stream;
    }

    private SimulatedTablet tablet(Stream stream, String id) {
        SimulatedTablet tablet = store.tablets.get(id);
        if (tablet == null || stream.hasLeft(tablet)) {
            throw Refused.invalid("Tablet ID " + id + " is not part of stream ID " + stream.id);
        }
        return tablet;
    }
}
