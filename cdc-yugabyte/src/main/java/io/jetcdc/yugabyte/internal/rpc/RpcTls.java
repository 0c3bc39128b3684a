package io.jetcdc.yugabyte.internal.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jetcdc.CdcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The PEM files of a TLS connection, as paths on each member. */
public record RpcTls(
        String rootCertificateFile,
        @Nullable String certificateFile,
        @Nullable String keyFile,
        boolean verifyHost) implements Serializable {
    private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([\\w+/=\\s]+)-----END");

    SSLSocketFactory socketFactory() {
        try {
            KeyStore roots = emptyStore();
            for (Certificate root : certificates(rootCertificateFile)) {
                roots.setCertificateEntry("root" + roots.size(), root);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            KeyStore identity = emptyStore();
            if (certificateFile != null && keyFile != null) {
                Certificate[] chain = certificates(certificateFile);
                identity.setKeyEntry("client", key(keyFile, chain[0]), new char[0], chain);
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(identity, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new CdcException(
                    CdcException.Kind.CONNECTION,
                    "The TLS files cannot be used: " + e + ".",
                    "put them on every member as PEM, the key as"
                            + " unencrypted PKCS#8 (openssl pkcs8 -topk8 -nocrypt).",
                    e);
        }
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }

    private static Certificate[] certificates(String file) throws IOException, CertificateException {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (all.length == 0) {
                throw new CertificateException(file + " holds no certificate");
            }
            return all;
        }
    }

    private static PrivateKey key(String file, Certificate certificate) throws IOException, GeneralSecurityException {
        Matcher pem = KEY.matcher(Files.readString(Path.of(file), ISO_8859_1));
        if (!pem.find()) {
            throw new InvalidKeySpecException(file + " holds no PKCS#8 key");
        }
        return KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    }
}
