package io.jetcdc.mysql.internal.wire;

import io.jetcdc.internal.spi.Login;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens sessions to one server, and can break them all from another thread. */
public final class Connector {
    static final int LONGEST_TIMEOUT = 2_147_483;

    // Whatever the server's defaults are, these hold. A slow pipeline must not make the server give up on us.
    private static final String SETTINGS = "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES',"
            + " autocommit = 1, completion_type = 0, sql_quote_show_create = 1, sql_big_selects = 1,"
            + " sql_select_limit = 18446744073709551615, wait_timeout = " + LONGEST_TIMEOUT + ", net_write_timeout = "
            + LONGEST_TIMEOUT + ","
            + " lock_wait_timeout = 1 /*!50708 , max_execution_time = 0 */ /*M! , max_statement_time = 0 */";

    private final Login login;
    private final MySqlTls tls;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean aborted;

    public Connector(Login login, MySqlTls tls) {
        this.login = login;
        this.tls = tls;
    }

    public Login login() {
        return login;
    }

    public MySqlSession connect() {
        String password = login.password();
        Socket socket = new Socket();
        sockets.add(socket);
        try {
            if (aborted) {
                throw new IOException("the source is closing");
            }
            int timeout = (int) login.timeout().toMillis();
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout(timeout);
            socket.connect(new InetSocketAddress(login.host(), login.port()), timeout);
            Packets packets = new Packets(socket, login);
            new Handshake(packets, login, password, tls).run();
            MySqlSession session = new MySqlSession(packets, () -> disconnect(socket));
            session.query(SETTINGS);
            return session;
        } catch (IOException e) {
            disconnect(socket);
            throw Packets.lost(login, e);
        } catch (RuntimeException e) {
            disconnect(socket);
            throw e;
        }
    }

    /** Breaks every session, and refuses new ones. */
    public void abort() {
        aborted = true;
        sockets.forEach(this::disconnect);
    }

    private void disconnect(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing more can be done with it.
        }
    }
}
