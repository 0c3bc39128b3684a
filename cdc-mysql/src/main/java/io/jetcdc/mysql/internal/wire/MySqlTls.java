package io.jetcdc.mysql.internal.wire;

import io.jetcdc.internal.spi.Login;
import java.io.IOException;
import java.io.Serializable;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Locale;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * How connections are protected. The stores are files on each member.
 *
 * @param keyRetrieval whether, without TLS, the password may be encrypted with a key that the server offers
 */
public record MySqlTls(
        Mode mode,
        @Nullable String keyStore,
        @Nullable String keyStorePassword,
        @Nullable String trustStore,
        @Nullable String trustStorePassword,
        boolean keyRetrieval)
        implements Serializable {

    /** MySQL's modes, from the weakest. */
    public enum Mode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }

    boolean isAtLeast(Mode other) {
        return mode.compareTo(other) >= 0;
    }

    SSLSocket handshake(Socket plain, Login login) throws IOException {
        SSLSocket socket =
                (SSLSocket) context(login).getSocketFactory().createSocket(plain, login.host(), login.port(), true);
        if (mode == Mode.VERIFY_IDENTITY) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        try {
            socket.startHandshake();
        } catch (SSLHandshakeException e) {
            // Any other SSLException is retried: a server that stops or times out answers in plain text.
            if (e.getCause() instanceof IOException) {
                throw e;
            }
            throw new LoginRefusedException(
                    "TLS with " + login + " failed in the mode " + this + ": " + e.getMessage() + ".",
                    "give setSslTruststoreFile a store with the authority that signed the server's certificate, and"
                            + " for verify_identity connect by a name that the certificate holds.");
        }
        return socket;
    }

    private SSLContext context(Login login) {
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            char[] keyPassword = characters("ssl.keystore.password", keyStorePassword, login);
            keys.init(load(keyStore, keyPassword), keyPassword);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            boolean verify = isAtLeast(Mode.VERIFY_CA);
            if (verify) {
                trust.init(load(trustStore, characters("ssl.truststore.password", trustStorePassword, login)));
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keys.getKeyManagers(),
                    verify ? trust.getTrustManagers() : new TrustManager[] {new AnyServer()},
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new LoginRefusedException(
                    "TLS cannot be set up: " + e.getMessage() + ".",
                    "check the stores, and that the key has the key store's password.");
        }
    }

    private static @Nullable KeyStore load(@Nullable String file, char @Nullable [] password) {
        if (file == null) {
            return null;
        }
        try {
            return KeyStore.getInstance(Path.of(file).toFile(), password);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new LoginRefusedException(
                    "The store " + file + " cannot be read: " + e.getMessage() + ".",
                    "put a PKCS12 or JKS file at that path on every member, and set its password.");
        }
    }

    private static char @Nullable [] characters(String key, @Nullable String password, Login login) {
        return password == null ? null : login.resolve(key, password).toCharArray();
    }

    @Override
    public String toString() {
        return mode.name().toLowerCase(Locale.ROOT);
    }

    /** The modes preferred and required encrypt without asking who the server is, as MySQL's own clients do. */
    private static final class AnyServer implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("This is a client");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
