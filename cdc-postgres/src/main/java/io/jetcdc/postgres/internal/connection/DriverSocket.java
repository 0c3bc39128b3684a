package io.jetcdc.postgres.internal.connection;

import io.jetcdc.internal.spi.HeapLimit;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** The driver's stream of bytes from the server, for the two loops that its own methods serve badly. */
public final class DriverSocket {
    /** Names the driver's field. A test takes the plain path by naming one that is not there. */
    public static final String FIELD_PROPERTY = "jetcdc.pgjdbc.field";

    private static final int COPY_DATA = 'd';

    private DriverSocket() {}

    /** Returns a connection's stream, for which the driver has no getter; or null if this version of it hides that. */
    public static @Nullable PGStream of(Connection connection) throws SQLException {
        try {
            Field field = QueryExecutorBase.class.getDeclaredField(System.getProperty(FIELD_PROPERTY, "pgStream"));
            field.setAccessible(true);
            return (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
        } catch (ReflectiveOperationException | LinkageError | ClassCastException | SecurityException e) {
            return null;
        }
    }

    /**
     * Returns the next line of a COPY or message of a slot, or null at the end. All else is left to the driver, whose one
     * large method keeps the JIT compiler from everything else if it runs for each row.
     */
    static byte @Nullable [] nextData(@Nullable PGStream socket, CopyOut copy) throws SQLException {
        try {
            if (socket == null || socket.peekChar() != COPY_DATA) {
                return copy.readFromCopy();
            }
            socket.receiveChar();
            int length = socket.receiveInteger4() - Integer.BYTES;
            if (length < 0) {
                throw new IOException("a message of COPY has a negative length");
            }
            HeapLimit.require(length);
            return socket.receive(length);
        } catch (IOException e) {
            throw new PSQLException("The connection failed during COPY.", PSQLState.CONNECTION_FAILURE, e);
        }
    }
}
