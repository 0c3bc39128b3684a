package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.cases.Outcome;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One test's database, with the sources that read it. */
final class Bench implements AutoCloseable {
    final MySqlServer server;
    final TestDatabase db;
    private final List<Tap> taps = new ArrayList<>();
    private int fences;
    private boolean tls = true;

    Bench(Flavor flavor) {
        this(flavor.builder().shared());
    }

    Bench(MySqlServer server) {
        this.server = server;
        this.db = server.createDatabase();
        db.execute("CREATE TABLE fence (id INT PRIMARY KEY)");
    }

    /** Creates {@code t (id, v)} with the row (1, 'a'). */
    Bench withTable() {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20))", "INSERT INTO t VALUES (1, 'a')");
        return this;
    }

    /** For tests that read much. Without the optimising compiler, TLS is most of their work. */
    Bench withoutTls() {
        tls = false;
        return this;
    }

    MySqlCdcSources.Builder source() {
        MySqlCdcSources.Builder source = MySqlCdcSources.mysql("test")
                .setDatabaseAddress(db.host())
                .setDatabasePort(db.port())
                .setDatabaseUser(db.user())
                .setDatabasePassword(db.password())
                .setDatabaseIncludeList(db.name());
        return tls ? source : source.setSslMode("disabled");
    }

    /** Returns a source for a new user with the given rights, where {@code DB} stands for this database. */
    MySqlCdcSources.Builder sourceAs(String options, String... grants) {
        db.execute("CREATE USER " + user() + " " + options);
        for (String grant : grants) {
            db.execute("GRANT " + grant.replace("DB", db.name()) + " TO " + user());
        }
        return source().setDatabaseUser(user()).setDatabasePassword("sécret");
    }

    String user() {
        return "user_" + db.name();
    }

    Tap open(MySqlCdcSources.Builder source) {
        Tap tap = new Tap(source);
        taps.add(tap);
        return tap;
    }

    /** Starts a source and returns once its snapshot is over. */
    Tap stream(MySqlCdcSources.Builder source) {
        Tap tap = open(source);
        tap.takeSnapshot();
        return tap;
    }

    /** Returns the records of all that was committed so far. */
    List<ChangeRecord> catchUp(Tap tap) {
        int fence = ++fences;
        db.execute("INSERT INTO fence VALUES (" + fence + ")");
        return tap
                .takeBefore(record -> record.table().equals("fence")
                        && Integer.valueOf(fence).equals(record.key().toMap().get("id")))
                .stream()
                .filter(record -> !record.table().equals("fence"))
                .toList();
    }

    List<String> changes(Tap tap, String... statements) {
        db.execute(statements);
        return Outcome.describe(catchUp(tap));
    }

    List<ChangeRecord> snapshot() {
        try (Tap tap = new Tap(source().setStartMode(StartMode.SNAPSHOT_ONLY))) {
            return tap.takeToEnd();
        }
    }

    /** Returns the message with which a source stops. */
    static String failure(Tap tap) {
        Throwable failure = catchThrowable(() -> tap.readUntil("a failure", () -> false));
        assertThat(failure).isInstanceOf(CdcException.class);
        return failure.getMessage();
    }

    static List<String> findings(MySqlCdcSources.Builder source) {
        return CdcSources.captureOf(source.build()).check().stream()
                .map(Finding::toString)
                .toList();
    }

    /** Applies records in order, and returns the rows as JSON by table and key.  */
    static Map<String, String> rows(List<ChangeRecord> records) {
        Map<String, String> rows = new TreeMap<>();
        Set<String> unseen = new HashSet<>();
        for (ChangeRecord record : records) {
            String table = record.table() + " ";
            unseen.remove(table + record.key().toJson());
            if (record.operation() == Operation.SYNC_BEGIN) {
                rows.keySet().stream().filter(key -> key.startsWith(table)).forEach(unseen::add);
            } else if (record.operation() == Operation.SYNC_END) {
                rows.keySet().removeIf(key -> key.startsWith(table) && unseen.remove(key));
            } else if (record.operation() == Operation.TRUNCATE) {
                rows.keySet().removeIf(key -> key.startsWith(table));
            } else if (record.operation() == Operation.DELETE) {
                rows.remove(table + record.key().toJson());
            } else if (!record.table().equals("fence") && !record.key().toMap().isEmpty()) {
                rows.put(table + record.key().toJson(), record.value().toJson());
            }
        }
        return rows;
    }

    @Override
    public void close() {
        taps.forEach(Tap::close);
        db.execute("DROP USER IF EXISTS " + user());
        db.close();
    }
}
