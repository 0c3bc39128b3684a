package io.jetcdc.postgres.contract;

import io.jetcdc.postgres.internal.connection.DriverSocket;
import io.jetcdc.testkit.contract.HotTable;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.server.PostgresServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class PlainDriverTest {
    @Test
    void aDriverThatHidesItsSocketDeliversTheSame() {
        System.setProperty(DriverSocket.FIELD_PROPERTY, "renamed");
        try (SqlSubject subject = Sources.on(PostgresServer.shared());
                HotTable table = new HotTable(subject, 4, Duration.ofMillis(5))) {
            table.assertHandedOverExactly(subject.source());
        } finally {
            System.clearProperty(DriverSocket.FIELD_PROPERTY);
        }
    }
}
