package io.jetcdc.testkit.contract;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Seeded threads that insert, update, delete, change keys and roll back, giving each change of an id its next version.
 * Each thread has ids of its own. They write on through a crash of the database.
 */
public final class Writers implements AutoCloseable {

    /** Holds each thread's count of transactions, which settles whether one that failed was committed. */
    private static final Table MARKS = new Table("marks", Table.Key.NUMBER);

    private static final int THREADS = 3;
    private static final Duration PACE = Duration.ofMillis(25);

    private final Subject subject;
    private final List<Table> tables;
    private final int rows;
    private final List<Writer> writers = new ArrayList<>();
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** Makes the tables, each with the given number of rows. The threads start {@linkplain #pause paused}. */
    public Writers(Subject subject, List<Table> tables, int rows, long seed) {
        this.subject = subject;
        this.tables = tables;
        this.rows = rows;
        tables().forEach(subject::create);
        subject.commit(Write.insertRange(MARKS, 1, THREADS));
        tables.forEach(table -> subject.commit(Write.insertRange(table, 1, rows)));
        for (int i = 1; i <= THREADS; i++) {
            writers.add(new Writer(i, new Random(seed * THREADS + i)));
        }
        pause();
        writers.forEach(Thread::start);
    }

    /** Returns one table for each shape of key that the database has. */
    public static List<Table> tablesFor(Subject subject) {
        List<Table> tables = new ArrayList<>(List.of(
                new Table("numbers", Table.Key.NUMBER),
                new Table("words", Table.Key.TEXT),
                new Table("pairs", Table.Key.COMPOSITE),
                new Table("uuids", Table.Key.UUID)));
        if (subject.has(Subject.Feature.KEYLESS_TABLES)) {
            tables.add(new Table("keyless", Table.Key.NONE));
        }
        return tables;
    }

    /** Returns the tables that were given, and one of the writers' own. */
    public List<Table> tables() {
        List<Table> all = new ArrayList<>(tables);
        all.add(MARKS);
        return all;
    }

    /** Waits for the open transactions and holds the threads. Pauses nest, and belong to the thread that made this. */
    public void pause() {
        writers.forEach(writer -> writer.turn.lock());
    }

    public void resume() {
        writers.forEach(writer -> writer.turn.unlock());
    }

    /** Waits until so many more transactions are committed. */
    public void awaitCommits(int count) {
        long target = commits.get() + count;
        Wait.until("the writers to commit", () -> {
            checkHealth();
            return commits.get() >= target;
        });
    }

    /** Runs a statement that empties a table, between transactions. */
    public void truncate(Table table, Runnable statement) {
        pause();
        try {
            statement.run();
            writers.forEach(writer -> writer.forget(table));
        } finally {
            resume();
        }
    }

    /** Commits a transaction that changes a row of every table. The threads must be paused. */
    public void touchAll() {
        checkHealth();
        writers.get(0).transact(tables, true);
    }

    @Override
    public void close() {
        closed = true;
        for (Writer writer : writers) {
            while (writer.turn.isHeldByCurrentThread()) {
                writer.turn.unlock();
            }
        }
        Wait.until("the writers to end", () -> writers.stream().noneMatch(Thread::isAlive));
    }

    private void checkHealth() {
        if (failure != null) {
            throw new IllegalStateException("A writer failed", failure);
        }
    }

    private record Slot(Table table, long id) {}

    private final class Writer extends Thread {

        private final ReentrantLock turn = new ReentrantLock(true);
        private final int number;
        private final Random random;
        // The last version of each id; negative if that was a delete.
        private final Map<Slot, Long> versions = new HashMap<>();
        private long mark = 1;

        Writer(int number, Random random) {
            super("writer-" + number);
            this.number = number;
            this.random = random;
            setDaemon(true);
            for (Table table : tables) {
                for (long id = number; id <= rows; id += THREADS) {
                    versions.put(new Slot(table, id), 1L);
                }
            }
        }

        @Override
        public void run() {
            try {
                while (!closed) {
                    turn.lock();
                    try {
                        if (!closed) {
                            transact(someTables(), random.nextInt(10) != 0);
                        }
                    } finally {
                        turn.unlock();
                    }
                    LockSupport.parkNanos(PACE.toNanos());
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        }

        void forget(Table table) {
            versions.replaceAll((slot, version) -> slot.table().equals(table) ? -Math.abs(version) : version);
        }

        void transact(List<Table> targets, boolean commit) {
            Map<Slot, Long> changed = new HashMap<>();
            List<Write> writes = new ArrayList<>();
            targets.forEach(table -> writes.add(nextWrite(table, changed)));
            writes.add(Write.update(MARKS, Row.of(number, mark + 1)));
            Wait.until("the database to take a transaction", () -> closed || attempt(writes, commit));
            if (commit) {
                versions.putAll(changed);
                mark++;
                commits.incrementAndGet();
            }
        }

        private boolean attempt(List<Write> writes, boolean commit) {
            try {
                if (commit) {
                    subject.commit(writes);
                } else {
                    subject.rollBack(writes);
                }
                return true;
            } catch (RuntimeException unknownOutcome) {
                Map<Long, Row> marks = new HashMap<>();
                Wait.until("the database to come back after " + unknownOutcome, () -> closed || readMarks(marks));
                return !commit || Row.of(number, mark + 1).equals(marks.get((long) number));
            }
        }

        private boolean readMarks(Map<Long, Row> into) {
            try {
                into.putAll(subject.read(MARKS));
                return true;
            } catch (RuntimeException stillDown) {
                LockSupport.parkNanos(PACE.multipliedBy(8).toNanos());
                return false;
            }
        }

        private List<Table> someTables() {
            return random.ints(1 + random.nextInt(8), 0, tables.size())
                    .mapToObj(tables::get)
                    .toList();
        }

        private Write nextWrite(Table table, Map<Slot, Long> changed) {
            Slot slot = someSlot(table);
            long version = versionOf(slot, changed);
            if (version <= 0) {
                changed.put(slot, 1 - version);
                return Write.insert(table, Row.of(slot.id(), 1 - version));
            }
            int choice = random.nextInt(4);
            if (choice < 2) {
                changed.put(slot, version + 1);
                return Write.update(table, Row.of(slot.id(), version + 1));
            }
            Slot target = someSlot(table);
            long targetVersion = versionOf(target, changed);
            changed.put(slot, -version - 1);
            if (targetVersion > 0) {
                return Write.delete(table, slot.id());
            }
            changed.put(target, 1 - targetVersion);
            return Write.changeKey(table, slot.id(), Row.of(target.id(), 1 - targetVersion));
        }

        /** Half of the picks fall on a few ids spread over the table, so that those get long histories. */
        private Slot someSlot(Table table) {
            int slots = Math.max(8, rows * 3 / 2 / THREADS);
            int index = random.nextBoolean() ? random.nextInt(slots) : random.nextInt(8) * (slots / 8);
            return new Slot(table, (long) index * THREADS + number);
        }

        private long versionOf(Slot slot, Map<Slot, Long> changed) {
            return changed.getOrDefault(slot, versions.getOrDefault(slot, 0L));
        }
    }
}
