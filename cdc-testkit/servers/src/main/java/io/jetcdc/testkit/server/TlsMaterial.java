package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.UUID;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A throw-away certificate authority with a server certificate, and client certificates on request. */
public final class TlsMaterial {

    /** The password of every key store and trust store. */
    public static final String STORE_PASSWORD = "store-Pa55word";

    /** A certificate (PEM) and its key as PEM, as PKCS#8 DER and in a PKCS#12 store under the alias {@code user}. */
    public record Identity(Path certificate, Path keyPem, Path keyDer, Path keyStore) {}

    private final Path folder = Files.createTempDirectory("jet-cdc-tls");
    private final X500Name authorityName = new X500Name("CN=Test CA " + UUID.randomUUID());
    private final KeyPair authorityKeys = newKeys();
    private final X509Certificate authority;
    private final Identity server;

    private TlsMaterial(GeneralName... serverNames) throws Exception {
        folder.toFile().deleteOnExit();
        authority = sign(certificate(authorityName, authorityKeys), true);
        write(caCertificate(), pem("CERTIFICATE", authority.getEncoded()));
        KeyStore trusted = emptyStore();
        trusted.setCertificateEntry("ca", authority);
        write(trustStore(), trusted);
        server = issue(serverNames[0].getName().toString(), serverNames);
    }

    /** The server certificate is valid for {@code localhost} and {@code 127.0.0.1}. */
    public static TlsMaterial create() {
        return Unchecked.get(() -> new TlsMaterial(
                new GeneralName(GeneralName.dNSName, "localhost"), new GeneralName(GeneralName.iPAddress, Ports.HOST)));
    }

    /** The server certificate is for another host, so that checking the host name fails. */
    public static TlsMaterial createForWrongHost() {
        return Unchecked.get(() -> new TlsMaterial(new GeneralName(GeneralName.dNSName, "other.invalid")));
    }

    /** The authority's certificate as PEM. */
    public Path caCertificate() {
        return folder.resolve("ca.pem");
    }

    /** The authority's certificate in a PKCS#12 store. */
    public Path trustStore() {
        return folder.resolve("trust.p12");
    }

    public Identity server() {
        return server;
    }

    /** Issues a certificate whose common name is the database user. */
    public Identity client(String user) {
        return Unchecked.get(() -> issue(user));
    }

    private Identity issue(String commonName, GeneralName... hosts) throws Exception {
        KeyPair keys = newKeys();
        JcaX509v3CertificateBuilder builder = certificate(new X500Name("CN=" + commonName), keys);
        if (hosts.length > 0) {
            builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts));
        }
        X509Certificate certificate = sign(builder, false);
        Path own = Files.createTempDirectory(folder, "identity");
        own.toFile().deleteOnExit();
        Identity identity = new Identity(
                own.resolve("cert.pem"), own.resolve("key.pem"), own.resolve("key.pk8"), own.resolve("keys.p12"));
        write(identity.certificate(), pem("CERTIFICATE", certificate.getEncoded()));
        write(identity.keyPem(), pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
        write(identity.keyDer(), keys.getPrivate().getEncoded());
        KeyStore store = emptyStore();
        Certificate[] chain = {certificate, authority};
        store.setKeyEntry("user", keys.getPrivate(), STORE_PASSWORD.toCharArray(), chain);
        write(identity.keyStore(), store);
        return identity;
    }

    private JcaX509v3CertificateBuilder certificate(X500Name subject, KeyPair keys) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                authorityName,
                new BigInteger(63, new SecureRandom()),
                Date.from(now.minus(Duration.ofDays(1))),
                Date.from(now.plus(Duration.ofDays(30))),
                subject,
                keys.getPublic());
    }

    private X509Certificate sign(JcaX509v3CertificateBuilder builder, boolean isAuthority)
            throws IOException, GeneralSecurityException, OperatorCreationException {
        builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(isAuthority));
        var signer = new JcaContentSignerBuilder("SHA256withRSA").build(authorityKeys.getPrivate());
        return new JcaX509CertificateConverter().getCertificate(builder.build(signer));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static byte[] pem(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return ("-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n").getBytes(US_ASCII);
    }

    private static void write(Path file, KeyStore store) throws GeneralSecurityException, IOException {
        write(file, new byte[0]);
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, STORE_PASSWORD.toCharArray());
        }
    }

    // PostgreSQL and its driver refuse a key that others can read.
    private static void write(Path file, byte[] content) throws IOException {
        Files.write(file, content);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        file.toFile().deleteOnExit();
    }
}
