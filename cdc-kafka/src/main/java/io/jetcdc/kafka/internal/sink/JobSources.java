package io.jetcdc.kafka.internal.sink;

import com.hazelcast.logging.Logger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.SinkProgress;
import io.jetcdc.internal.runtime.store.SourceListing;
import io.jetcdc.internal.spi.ControlCommand;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sink's line to the sources of its job: who they are, its request that they read again, and how far it is behind them. */
final class JobSources {
    private static final long ASK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final String sink;
    private final JobStore store;
    private final String execution;
    private final Map<String, SourceListing> listings;
    private Inventory inventory = new Inventory();
    private SinkProgress reported;
    private long askedAt = System.nanoTime() - ASK_NANOS;

    JobSources(String sink, JobStore store, String execution) {
        this.sink = sink;
        this.store = store;
        this.execution = execution;
        this.listings = store.sources();
        this.reported = new SinkProgress("", 0, 0, "");
    }

    /** Takes the inventory that holds the request. */
    void use(Inventory current) {
        inventory = current;
    }

    TableOwner ownerOf(SourceTable table) {
        SourceListing listing = listings.get(table.source());
        return TableOwner.of(sink, table, listing == null ? "" : listing.address());
    }

    String productOf(SourceTable table) {
        SourceListing listing = listings.get(table.source());
        return listing == null ? "" : listing.product();
    }

    /** Returns the jobs from whose kept positions the sources go on. */
    Set<String> predecessors() {
        return listings.values().stream()
                .map(SourceListing::predecessor)
                .filter(job -> !job.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Has some tables read again, or all for null; or stops the job if the sources cannot. */
    void readAgain(@Nullable Set<SourceTable> tables, String problem) {
        if (listings.isEmpty() || !listings.values().stream().allMatch(SourceListing::takesRequests)) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    problem + ", and the source cannot read its tables again.",
                    "delete the topics, and start anew without the position.");
        }
        Logger.getLogger(getClass()).warning(problem + ", so tables are read again");
        String argument = tables == null ? ControlCommand.ALL_TABLES : SourceTable.text(tables);
        if (!inventory.request.isEmpty()) {
            String earlier = ControlCommand.argumentOf(text());
            argument = tables == null || earlier.equals(ControlCommand.ALL_TABLES)
                    ? ControlCommand.ALL_TABLES
                    : earlier + "," + argument;
            store.withdraw(id());
        }
        inventory.request = UUID.randomUUID() + " " + ControlCommand.HEAL.with(argument);
    }

    /** Puts the request until every source has answered it. */
    void followRequest() {
        if (!inventory.request.isEmpty() && System.nanoTime() - askedAt >= ASK_NANOS) {
            askedAt = System.nanoTime();
            String id = id();
            store.post(id, text());
            if (listings.keySet().stream().allMatch(source -> store.answer(source, id) != null)) {
                inventory.request = "";
                store.withdraw(id);
            }
        }
    }

    /** Tells those who wait for the job how many sweeps have become due, and how many of them are committed. */
    void report(long due, long swept) {
        SinkProgress progress = new SinkProgress(
                execution,
                due,
                swept,
                inventory.request.isEmpty() ? "" : "The topics of '" + sink + "' wait for tables to be read again.");
        if (!progress.equals(reported)) {
            store.report(SinkSupplier.vertex(sink), progress);
            reported = progress;
        }
    }

    private String id() {
        return inventory.request.substring(0, inventory.request.indexOf(' '));
    }

    private String text() {
        return inventory.request.substring(id().length() + 1);
    }
}
