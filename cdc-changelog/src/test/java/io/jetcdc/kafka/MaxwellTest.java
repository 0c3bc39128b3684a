package io.jetcdc.kafka;

import static io.jetcdc.kafka.Fixtures.catchUp;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** MySQL to Kafka in the form that Maxwell's documentation gives. */
class MaxwellTest {
    @Test
    void messagesHaveMaxwellsKeysValuesAndCommitMarks() throws Exception {
        String name = Topic.unique("maxwell");
        ChangeLogs logs = ChangeLogs.of(Fixtures.cluster().member());
        Topic topic = new Topic(KafkaBroker.shared(), name);
        try (TestDatabase db = MySqlServer.shared().createDatabase("zoo")) {
            db.execute(
                    "CREATE TABLE pets (id INT PRIMARY KEY, kg DOUBLE, fed DATETIME(6), tricks SET('sit','beg'),"
                            + " chip VARBINARY(4), doc JSON, tame BOOLEAN)",
                    "INSERT INTO pets (id) VALUES (1)");
            logs.add(Fixtures.changeLog(name, db, "pets")
                    .toKafka(topic.broker().address(), MessageFormat.MAXWELL)
                    .with("kafka.topic", name));
            catchUp(logs, name);
            db.execute(
                    "BEGIN",
                    "INSERT INTO pets VALUES (2, 4.25, '2024-02-29 05:33:37.523', 'sit,beg', 'ab', '[1]', true)",
                    "UPDATE pets SET kg = 5.5 WHERE id = 1",
                    "COMMIT",
                    "DELETE FROM pets WHERE id = 1");
            catchUp(logs, name);
            logs.remove(name);
        }

        String head = "{'database':'zoo','table':'pets',";
        String data = "'primary_key_columns':['id'],'data':";
        String nulls = "'fed':null,'tricks':null,'chip':null,'doc':null,'tame':null}";
        assertThat(topic.messages())
                .extracting(message -> Topic.text(message.key()).replace('"', '\''))
                .containsExactly(head + "'pk.id':1}", head + "'pk.id':2}", head + "'pk.id':1}", head + "'pk.id':1}");
        assertThat(topic.messages())
                .extracting(message -> Topic.text(message.value())
                        .replace('"', '\'')
                        .replaceAll("('ts':)\\d{10}|('xid':)\\d+", "$1$2N"))
                .containsExactly(
                        head + "'type':'bootstrap-insert','ts':N," + data + "{'id':1,'kg':null," + nulls + "}",
                        head + "'type':'insert','ts':N,'xid':N,'xoffset':0," + data
                                + "{'id':2,'kg':4.25,'fed':'2024-02-29 05:33:37.523000','tricks':['sit','beg'],"
                                + "'chip':'YWI=','doc':[1],'tame':1}}",
                        head + "'type':'update','ts':N,'xid':N,'xoffset':1," + data + "{'id':1,'kg':5.5," + nulls
                                + ",'old':{'kg':null},'commit':true}",
                        head + "'type':'delete','ts':N,'xid':N,'xoffset':0," + data + "{'id':1,'kg':5.5," + nulls
                                + ",'commit':true}");
    }

    @Test
    void geometryBinaryAndXidAreMaxwellsAndATruncateDeletesEachRow() throws Exception {
        String name = Topic.unique("maxwell");
        ChangeLogs logs = ChangeLogs.of(Fixtures.cluster().member());
        Topic topic = new Topic(KafkaBroker.shared(), name);
        List<String> xids;
        try (TestDatabase db = MySqlServer.shared().createDatabase()) {
            db.execute("CREATE TABLE places (id INT PRIMARY KEY, spot GEOMETRY, code BINARY(4))");
            logs.add(Fixtures.changeLog(name, db, "places")
                    .toKafka(topic.broker().address(), MessageFormat.MAXWELL)
                    .with("kafka.topic", name));
            catchUp(logs, name);
            List<String> start = db.query("SHOW BINARY LOG STATUS").get(0);
            db.execute(
                    "BEGIN",
                    "INSERT INTO places VALUES (1, POINT(1, 2.5), 'ab')",
                    "SAVEPOINT s",
                    "INSERT INTO places (id) VALUES (3)",
                    "ROLLBACK TO s",
                    "INSERT INTO places VALUES (2, ST_GeomFromText('LINESTRING(0 0, 1 1)'), '')",
                    "COMMIT",
                    "DELETE FROM places WHERE id = 2",
                    "TRUNCATE places");
            xids = db.query("SHOW BINLOG EVENTS IN '%s' FROM %s".formatted(start.get(0), start.get(1))).stream()
                    .filter(event -> event.get(2).equals("Xid"))
                    .map(event -> event.get(5).replaceAll("\\D", ""))
                    .toList();
            catchUp(logs, name);
            logs.remove(name);
        }
        assertThat(topic.records())
                .extracting(record -> record.operation() + " " + record.transactionId() + " "
                        + record.value().toMap().values())
                .containsExactly(
                        "INSERT " + xids.get(0) + " [1, POINT (1 2.5), YWI=]",
                        "INSERT " + xids.get(0) + " [2, LINESTRING (0 0, 1 1), ]",
                        "DELETE " + xids.get(1) + " [2, LINESTRING (0 0, 1 1), ]",
                        "DELETE null [1, POINT (1 2.5), YWI=]");
    }
}
