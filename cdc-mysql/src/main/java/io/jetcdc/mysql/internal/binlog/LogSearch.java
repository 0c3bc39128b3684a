package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.mysql.internal.ddl.Effects;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.position.StartPosition;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks through the binlog that is already written, without decoding rows. */
public final class LogSearch {
    private final MySqlServerInfo server;

    /**
     * What a stretch of the log holds.
     *
     * @param start where it starts, with the file identified
     * @param tables for each table that DDL redefined, the point after the last such statement
     * @param databases the same for databases
     */
    public record Ddl(Point start, Map<TableId, Point> tables, Map<String, Point> databases) {}

    public LogSearch(MySqlServerInfo server) {
        this.server = server;
    }

    /** Returns the DDL from a point to the end of the log. */
    public Ddl ddlAfter(Point from) {
        Scope scope = server.scope();
        Point start = from;
        Map<TableId, Point> tables = new HashMap<>();
        Map<String, Point> databases = new HashMap<>();
        List<Effects> open = new ArrayList<>();
        try (LogCursor cursor = LogCursor.scan(server, Resumption.verify(server, from))) {
            for (Event event = cursor.next(); event != null; event = cursor.next()) {
                Query query = cursor.query();
                if (query != null && !query.is("BEGIN")) {
                    open.add(Interpreter.run(query.statement(server), MySqlCatalog.EMPTY, scope));
                } else if (event.type() == Event.FORMAT
                        && cursor.point().file().name().equals(from.file().name())) {
                    start = new Point(cursor.point().file(), from.offset(), from.gtids());
                }
                if (!cursor.isInTransaction()) {
                    for (Effects effects : open) {
                        effects.redefined().forEach(id -> tables.put(id, cursor.point()));
                        effects.databases().forEach(name -> databases.put(name, cursor.point()));
                    }
                    open.clear();
                }
            }
        }
        return new Ddl(start, tables, databases);
    }

    /** Returns the definitions that a position's lead to at the end of the log. */
    public MySqlCatalog definitionsAfter(BinlogPosition position) {
        MySqlCatalog catalog = position.catalog();
        try (LogCursor cursor = LogCursor.scan(server, Resumption.verify(server, position.point()))) {
            while (cursor.next() != null) {
                Query query = cursor.query();
                if (query != null && !query.is("BEGIN") && !query.is("COMMIT")) {
                    catalog = Interpreter.run(query.statement(server), catalog, server.scope())
                            .catalog();
                }
            }
        }
        return catalog;
    }

    /** Returns the point that a user's start position names. */
    public Point at(StartPosition position) {
        String gtids = position.gtids();
        if (gtids != null) {
            if (!server.hasGtids() || (!gtids.isEmpty() && gtids.contains(":") == server.isMariaDb())) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "The start position " + gtids + " is a set of GTIDs that this server does not" + " use.",
                        "give a file and offset, or on MySQL set gtid_mode=ON.");
            }
            return new Point(server.files().get(0).file(), LogFile.START, Gtids.parse(gtids, server.isMariaDb()));
        }
        Point wanted = new Point(server.file(position.file()), position.offset(), null);
        Resumption.verify(server, wanted);
        try (LogCursor cursor = LogCursor.scan(server, wanted.file())) {
            boolean named = wanted.offset() <= LogFile.START;
            while (cursor.next() != null) {
                Point point = cursor.step() == LogCursor.Step.OPENS ? cursor.start() : cursor.point();
                named |= cursor.step() != LogCursor.Step.INSIDE
                        && point.fileAndOffset().equals(wanted.fileAndOffset());
                // A file's GTIDs are known only after its first events.
                if (cursor.step() == LogCursor.Step.OPENS && point.includes(wanted)) {
                    return require(named, wanted, point);
                }
            }
            return require(named, wanted, cursor.point());
        }
    }

    private static Point require(boolean named, Point wanted, Point found) {
        if (!named) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The start position " + wanted + " does not lie between two transactions.",
                    "the next that does is " + found.fileAndOffset() + ".");
        }
        return found;
    }

    /** Returns the point before the first transaction that was committed at or after a time. */
    public Point at(Instant time) {
        // MariaDB's log knows only the second.
        long millis = server.isMariaDb() ? time.getEpochSecond() * 1000 : time.toEpochMilli();
        List<MySqlServerInfo.StoredFile> files = server.files();
        int index = files.size() - 1;
        while (index >= 0 && created(files.get(index).file()) >= time.getEpochSecond()) {
            index--;
        }
        LogFile first = files.get(Math.max(0, index)).file();
        if (index < 0 && first.number() > 1) {
            throw new PositionLostException(
                    "The binlog of " + time + " was purged: the oldest file, " + first.name() + ", was begun at "
                            + Instant.ofEpochSecond(created(first)) + ".",
                    null);
        }
        try (LogCursor cursor = LogCursor.scan(server, first)) {
            while (cursor.next() != null) {
                if (cursor.step() == LogCursor.Step.OPENS && cursor.commitTime() >= millis) {
                    return cursor.start();
                }
            }
            if (millis > server.time() + 2000) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "The start time " + time + " lies ahead of the server's clock.",
                        "give a" + " time in the past, or use StartMode.STREAM_ONLY to start now.");
            }
            return cursor.point();
        }
    }

    /** Returns the second in which a file was begun. Fails as a reader would if the user may not read the log. */
    public long created(LogFile file) {
        try (LogCursor cursor = LogCursor.scan(server, file)) {
            Event event = cursor.next();
            while (event != null && event.type() != Event.FORMAT) {
                event = cursor.next();
            }
            return cursor.point().file().created();
        }
    }
}
