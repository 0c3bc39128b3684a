package io.jetcdc.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.kafka.ChangeLogInfo.State;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.testkit.contract.Checker;
import io.jetcdc.testkit.contract.Counts;
import io.jetcdc.testkit.contract.MySqlSubject;
import io.jetcdc.testkit.contract.PostgresSubject;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Writers;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Faults under the fault suite's writers. Its checker then reads the topics as a plain consumer does. */
class FaultTest {
    private enum Fault {
        JOB_RESTART,
        PAUSE,
        MEMBER_KILLED,
        BROKER_KILLED,
        BROKER_STOPPED,
        BROKER_GONE_DURING_JOB_RESTART,
        CLUSTER_KILLED
    }

    private final String name = Topic.unique("fault");
    private TestCluster cluster = Fixtures.newCluster(2);

    @AfterEach
    void endCluster() {
        cluster.close();
    }

    @Test
    void postgresLosesAndRepeatsNothing() throws Exception {
        try (KafkaBroker broker = KafkaBroker.create()) {
            run(
                    postgres(),
                    broker,
                    List.of(
                            Fault.JOB_RESTART,
                            Fault.BROKER_KILLED,
                            Fault.PAUSE,
                            Fault.MEMBER_KILLED,
                            Fault.CLUSTER_KILLED));
        }
    }

    @Test
    void mySqlOutlivesItsCluster() throws Exception {
        run(mySql(), KafkaBroker.shared(), List.of(Fault.CLUSTER_KILLED));
    }

    @Test
    @Tag("soak")
    void everyFaultTwiceOnPostgres() throws Exception {
        try (KafkaBroker broker = KafkaBroker.create()) {
            run(postgres(), broker, everyFaultTwice(1));
        }
    }

    @Test
    @Tag("soak")
    void everyFaultTwiceOnMySqlWithKafka3Transactions() throws Exception {
        try (KafkaBroker broker = KafkaBroker.createWithOldTransactions()) {
            run(mySql(), broker, everyFaultTwice(2));
        }
    }

    private void run(SqlSubject subject, KafkaBroker broker, List<Fault> faults) throws Exception {
        try (subject;
                Checker checker = new Checker();
                Writers writers = new Writers(subject, Writers.tablesFor(subject), 300, 1)) {
            ChangeLog changeLog = Fixtures.changeLog(name, subject.sql(), ".*")
                    .toKafka(broker.address(), MessageFormat.JSON)
                    .with("kafka.partitions", "2");
            writers.resume();
            logs().add(changeLog);
            for (Fault fault : faults) {
                inflict(fault, broker, changeLog);
                writers.awaitCommits(10);
                Wait.until("it to run after " + fault, () -> {
                    assertThat(logs().info(name).state())
                            .as("%s", logs().info(name))
                            .isNotEqualTo(State.FAILED);
                    return logs().info(name).state() == State.RUNNING;
                });
                Fixtures.catchUp(logs(), name);
                writers.awaitCommits(10);
            }
            writers.pause();
            Fixtures.catchUp(logs(), name);
            logs().remove(name);

            for (Table table : writers.tables()) {
                new Topic(broker, name + "." + subject.schema() + "." + table.name())
                        .records()
                        .forEach(checker::accept);
                assertThat(checker.differences(table, subject.read(table))).isEmpty();
            }
            assertThat(checker.counts()).as("%s", checker.examples()).isEqualTo(Counts.NONE);
        }
    }

    private void inflict(Fault fault, KafkaBroker broker, ChangeLog changeLog) throws Exception {
        switch (fault) {
            case JOB_RESTART -> restartJob();
            case PAUSE -> {
                logs().pause(name);
                logs().resume(name);
            }
            case MEMBER_KILLED -> {
                cluster.kill(cluster.member());
                cluster.addMember();
            }
            case BROKER_KILLED -> {
                broker.kill();
                broker.start();
            }
            case BROKER_STOPPED -> {
                broker.stop();
                broker.start();
            }
            case BROKER_GONE_DURING_JOB_RESTART -> {
                broker.kill();
                cluster.kill(cluster.member());
                cluster.addMember();
                Wait.until("the wait to show", () -> logs().info(name).problem() != null);
                broker.start();
            }
            case CLUSTER_KILLED -> {
                cluster.close();
                cluster = Fixtures.newCluster(2);
                logs().add(changeLog);
            }
        }
    }

    private void restartJob() {
        Job job = cluster.jet().getJob("changelog/" + name);
        Wait.until("the job to restart", () -> {
            try {
                job.restart();
                return true;
            } catch (IllegalStateException restartingAlready) {
                return job.getStatus() == JobStatus.SUSPENDED;
            }
        });
    }

    private ChangeLogs logs() {
        return ChangeLogs.of(cluster.member());
    }

    private static List<Fault> everyFaultTwice(long seed) {
        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        faults.addAll(List.of(Fault.values()));
        Collections.shuffle(faults, new Random(seed));
        return faults;
    }

    private static SqlSubject postgres() {
        return new PostgresSubject(PostgresServer.shared(), (source, db) -> PostgresCdcSources.postgres(source));
    }

    private static SqlSubject mySql() {
        return new MySqlSubject(MySqlServer.shared(), (source, db) -> MySqlCdcSources.mysql(source));
    }
}
