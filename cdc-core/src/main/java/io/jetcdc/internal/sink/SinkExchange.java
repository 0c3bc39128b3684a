package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the processors of a sink tell each other in one execution of the job. */
record SinkExchange(SinkJob job) {
    private static final String CUTOFFS = "floors/";
    private static final String SWEPT = "swept/";
    private static final String TABLES = "tables/";

    /** The leader's cutoffs; {@code last} once its input has ended and no other can follow. */
    record Announcement(List<Cutoff> cutoffs, boolean last) {}

    void announce(Announcement announcement) {
        job.put(CUTOFFS + job.execution(), Wire.toBytes(out -> {
            Cutoff.write(out, announcement.cutoffs);
            out.writeBoolean(announcement.last);
        }));
    }

    byte @Nullable [] announcement() {
        return job.get(CUTOFFS + job.execution());
    }

    static Announcement parse(byte[] announcement) {
        return Wire.fromBytes(announcement, in -> new Announcement(Cutoff.read(in), in.readBoolean()));
    }

    /** Returns the tables for which a reading had begun when an earlier execution ended. */
    Set<SourceTable> readEarlier() {
        return job.names(CUTOFFS).stream()
                .filter(name -> !isOfThisExecution(name))
                .map(job::get)
                .filter(Objects::nonNull)
                .flatMap(note -> parse(note).cutoffs.stream())
                .filter(Cutoff::reading)
                .map(Cutoff::table)
                .collect(Collectors.toSet());
    }

    void reportSwept(long sweep) {
        job.put(own(SWEPT, job.processor()), Long.toString(sweep).getBytes(UTF_8));
    }

    /** Returns the last sweep that every processor has done. */
    long swept() {
        return ofAll(SWEPT)
                .mapToLong(text -> text.isEmpty() ? 0 : Long.parseLong(text))
                .min()
                .orElse(0);
    }

    /** Tells of a table before its first entry is written, so that a loss of that entry has the table read again. */
    void reportTable(int number, SourceTable table) {
        job.put(own(TABLES, job.processor()) + "/" + number, table.text().getBytes(UTF_8));
    }

    /** Returns a processor's table with a number, counted from 0, if it has that many. */
    @Nullable
    SourceTable table(int processor, int number) {
        byte[] note = job.get(own(TABLES, processor) + "/" + number);
        return note == null ? null : SourceTable.parse(new String(note, UTF_8));
    }

    /** Returns the tables that earlier executions told of. */
    Set<SourceTable> earlierTables() {
        return job.names(TABLES).stream()
                .map(job::get)
                .filter(Objects::nonNull)
                .map(note -> SourceTable.parse(new String(note, UTF_8)))
                .collect(Collectors.toSet());
    }

    /** Removes what earlier executions left, once a checkpoint of this one is committed. */
    void removeEarlier() {
        Stream.of(CUTOFFS, SWEPT, TABLES, UndoLog.NOTES, SequenceFilter.NOTES)
                .flatMap(kind -> job.names(kind).stream())
                .filter(name -> !isOfThisExecution(name))
                .forEach(job::remove);
    }

    private boolean isOfThisExecution(String name) {
        return (name + "/").contains("/" + job.execution() + "/");
    }

    private Stream<String> ofAll(String kind) {
        return IntStream.range(0, job.processors())
                .mapToObj(processor ->
                        new String(Objects.requireNonNullElse(job.get(own(kind, processor)), new byte[0]), UTF_8));
    }

    private String own(String kind, int processor) {
        return kind + job.execution() + "/" + processor;
    }
}
