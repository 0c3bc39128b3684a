package io.jetcdc.internal.spi;

import com.hazelcast.function.SupplierEx;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/**
 * How to reach a server.
 *
 * @param timeout how long a connection may be silent before it counts as lost
 * @param driverProperties what the user set as {@code database.*} or {@code driver.*}, without that prefix
 */
public record Login(
        String host,
        int port,
        String user,
        SupplierEx<String> passwords,
        Duration timeout,
        Map<String, String> driverProperties)
        implements Serializable {

    /** A password that never changes. */
    public record Fixed(String password) implements SupplierEx<String> {
        @Override
        public String getEx() {
            return password;
        }

        @Override
        public String toString() {
            return Secrets.MASK;
        }
    }

    /** Returns the password for one new connection. A vault that fails is tried again like a server. */
    public String password() {
        return SecretReferences.resolve(supplied(), toString());
    }

    /** Returns a property's value as it is to be used with this server, also if it stands for a secret. */
    public String resolve(String key, String value) {
        return SecretReferences.holdsSecret(key)
                ? SecretReferences.resolve(value, SecretReferences.audience(key, toString()))
                : value;
    }

    private String supplied() {
        try {
            return Objects.requireNonNull(passwords.getEx(), "it returned null");
        } catch (Exception e) {
            throw new ConnectionLostException(
                    "The supplier of the password for " + this + " failed: " + Secrets.hide(e.toString()) + ".", null);
        }
    }

    @Override
    public String toString() {
        return user + "@" + host + ":" + port;
    }
}
