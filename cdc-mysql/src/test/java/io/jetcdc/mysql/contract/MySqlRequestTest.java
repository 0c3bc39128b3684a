package io.jetcdc.mysql.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.RequestContext;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.request.RequestSuite;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MySqlRequestTest extends RequestSuite {

    @Override
    protected SqlSubject open() {
        return Sources.withoutTls(MySqlServer.shared());
    }

    String engine() {
        return "BLACKHOLE";
    }

    @Test
    void tagTableStaysEmptyAndAnUnfitOneIsRefusedWithItsRemedy() throws Exception {
        TestDatabase database = subject().sql();
        tagAndCommit(database);
        assertThat(database.query("SELECT * FROM jetcdc.request_tag")).isEmpty();
        assertThat(database.query("SHOW CREATE TABLE jetcdc.request_tag").toString())
                .contains("ENGINE=" + engine());

        try {
            database.execute("ALTER TABLE jetcdc.request_tag ENGINE = MyISAM");
            assertThatThrownBy(() -> tagAndCommit(database)).hasMessageContainingAll("MyISAM", "ENGINE = " + engine());
        } finally {
            database.execute("DROP TABLE jetcdc.request_tag");
        }
        assertThatThrownBy(() -> tagAndCommit(database)).hasMessageContainingAll("is missing", "CREATE TABLE");
    }

    private static void tagAndCommit(TestDatabase database) throws SQLException {
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            RequestContext.tag(connection, "a");
            connection.commit();
        }
    }
}
