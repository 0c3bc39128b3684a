package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MarkerHeader;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/**
 * Removes from the topics the rows that a TRUNCATE or a reading has shown to be gone. A {@link Sweep} reads only what
 * is committed, so its last stretch comes directly after a commit, and its tombstones go into the next transaction. What
 * is due stands in the {@link Inventory} until then, so a restart sweeps again.
 */
final class Sweeper implements AutoCloseable {
    /** Enough for a small topic, which then needs no further checkpoint. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(300);

    private static final int SLICE = 2_000;

    private final SinkSettings settings;
    private final Admin admin;
    private final Inventory inventory;
    private final JobSources sources;
    private final Sender sender;
    private final MessageDecoder decoder;
    private @Nullable Sweep sweep;
    private boolean waited;
    private boolean finishing;
    // Counts of the sweeps that became due: all, those under way, those sent and those committed.
    private long due;
    private long begun;
    private long sent;
    private long committed;

    Sweeper(
            SinkSettings settings,
            Admin admin,
            Inventory inventory,
            JobSources sources,
            Sender sender,
            MessageDecoder decoder) {
        this.settings = settings;
        this.admin = admin;
        this.inventory = inventory;
        this.sources = sources;
        this.sender = sender;
        this.decoder = decoder;
        this.due = inventory.tables.values().stream().anyMatch(table -> table.sweepBelow > 0) ? 1 : 0;
    }

    void schedule(Inventory.KnownTable table, long below) {
        if (settings.sweeps()) {
            table.sweepBelow = Math.max(table.sweepBelow, below);
            due++;
        }
    }

    boolean hasWork() {
        return sent < due;
    }

    void report() {
        sources.report(due, committed);
    }

    /** Notes that the broker has all that was sent, and that no transaction is open. */
    void committed() {
        committed = sent;
        if (sweep == null && hasWork()) {
            begin();
        }
        if (sweep != null && !finishing && sweep.isNearEnd(waited ? Duration.ZERO : FIRST_WAIT)) {
            sweep.finishAt(Topics.ends(admin, sweep.partitions));
            finishing = true;
        }
        waited = true;
    }

    /** Sends some of what is gone, and tells whether records may be written. */
    boolean advance() {
        if (sweep == null || !finishing) {
            return true;
        }
        Sweep.Gone gone;
        for (int count = 0; count < SLICE && (gone = sweep.poll()) != null; count++) {
            remove(gone);
        }
        if (!sweep.isDone()) {
            return false;
        }
        for (Sweep.Target target : sweep.targets) {
            Inventory.KnownTable table = Objects.requireNonNull(inventory.tables.get(target.table()));
            table.sweepBelow = table.sweepBelow == target.below() ? 0 : table.sweepBelow;
        }
        sent = begun;
        sweep = null;
        finishing = false;
        return true;
    }

    @Override
    public void close() {
        if (sweep != null) {
            sweep.close();
        }
    }

    private void begin() {
        List<Sweep.Target> targets = new ArrayList<>();
        inventory.tables.forEach((table, known) -> {
            if (known.sweepBelow > 0) {
                targets.add(new Sweep.Target(
                        table,
                        sources.ownerOf(table),
                        known.topic,
                        Objects.requireNonNull(inventory.topics.get(known.topic))
                                .placement(),
                        known.sweepBelow));
            }
        });
        begun = due;
        waited = false;
        if (targets.isEmpty()) {
            sent = due;
        } else {
            sweep = new Sweep(settings, decoder, inventory.lineage, targets);
        }
    }

    private void remove(Sweep.Gone gone) {
        Sweep.Target target = gone.target();
        boolean marked = Formats.hasMarkers(settings.format());
        RowChange last = marked ? null : decoder.decode(gone.key(), gone.value());
        boolean keyed = last != null && Router.isKeyed(last, gone.key());
        if (last != null && keyed && last.after() != null) {
            byte[] stamp = new Stamp(target.owner(), inventory.lineage, inventory.epoch, target.placement()).encode();
            sender.send(
                    target.topic(),
                    gone.partition(),
                    gone.key(),
                    decoder.deletionOf(gone.value()),
                    Stamp.headers(stamp));
        }
        if (settings.tombstones()) {
            sender.send(target.topic(), gone.partition(), gone.key(), null, keyed ? List.of() : MarkerHeader.SWEPT);
        }
    }
}
