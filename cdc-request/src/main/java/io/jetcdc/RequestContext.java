package io.jetcdc;

import io.jetcdc.internal.request.TagTable;
import io.jetcdc.internal.request.Tagger;
import io.jetcdc.internal.request.TaggingConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Tags an application's transactions with the request that made them, for {@code ChangeRecord.requestId()}. It works on
 * MySQL, MariaDB and PostgreSQL, and needs nothing on the class path but the JDBC driver.
 *
 * <p>A tag is written to the database's log inside the transaction and ends with it. So a pooled connection never passes
 * it on, and rolling back, also to a savepoint, takes it back.
 */
@NullMarked
public final class RequestContext {

    private RequestContext() {}

    /**
     * Tags the changes that the connection's transaction makes from now on.
     *
     * @param requestId 1 to 255 characters, or null for no request
     * @throws SQLException also if the connection is in auto-commit mode, where there is no transaction to tag
     */
    public static void tag(Connection connection, @Nullable String requestId) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new SQLException("A tag ends with its transaction, so in auto-commit mode it would tag nothing."
                    + " Remedy: call setAutoCommit(false) first, or use RequestContext.tagging(dataSource, ..).");
        }
        Tagger.tag(connection, requestId);
    }

    /**
     * Returns a data source whose connections tag by themselves before they write. In auto-commit mode a tagged
     * {@code INSERT}, {@code UPDATE}, {@code DELETE}, {@code MERGE}, {@code REPLACE} or batch of them runs in a
     * transaction of its own; anything else is left as it is, and untagged.
     *
     * @param requestIds gives the calling thread's request, or null; it is asked before each statement
     */
    public static DataSource tagging(DataSource dataSource, Supplier<@Nullable String> requestIds) {
        return TaggingConnection.wrap(
                Objects.requireNonNull(dataSource, "dataSource"), Objects.requireNonNull(requestIds, "requestIds"));
    }

    /**
     * Creates the table {@code jetcdc.request_tag}, which MySQL and MariaDB need and which stores nothing. Does nothing
     * if it exists, or on PostgreSQL.
     */
    public static void install(Connection connection) throws SQLException {
        TagTable.install(connection);
    }
}
