package io.jetcdc.mysql.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.spi.Login;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;

/** Greets the server, starts TLS and logs in. */
final class Handshake {
    private static final int SSL = 0x800;
    // Long password, long flags, protocol 4.1, transactions, secure connection, plugins, long authentication data.
    private static final int CAPABILITIES = 0x1 | 0x4 | 0x200 | 0x2000 | 0x8000 | 0x80000 | 0x200000;
    private static final int UTF8MB4 = 45;
    private static final int NONCE = 20;
    private static final String NATIVE = "mysql_native_password";
    private static final String CACHING_SHA2 = "caching_sha2_password";

    private final Packets packets;
    private final Login login;
    private final MySqlTls tls;
    private final byte[] password;
    private String plugin = NATIVE;
    private byte[] nonce = new byte[0];

    Handshake(Packets packets, Login login, String password, MySqlTls tls) {
        this.packets = packets;
        this.login = login;
        this.tls = tls;
        this.password = password.getBytes(UTF_8);
    }

    void run() throws IOException {
        try {
            greet();
            authenticate();
        } catch (ServerError e) {
            throw new LoginRefusedException(
                    "The login " + login + " was refused: " + e.getMessage(),
                    "check the user and the password, that the account's host part covers every member, and that"
                            + " setSslMode and the key store meet what the server and the account require.");
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new LoginRefusedException(
                    "The password for " + login + " cannot be encrypted: " + e.getMessage() + ".",
                    "use TLS, with setSslMode(\"required\").");
        }
    }

    private void greet() throws IOException, GeneralSecurityException {
        Bytes greeting = packets.checked(packets.part());
        if (greeting.peek() != 10) {
            throw new LoginRefusedException(
                    "The server at " + login + " does not speak MySQL's classic protocol.",
                    "check the port, which is usually 3306.");
        }
        greeting.skip(1);
        greeting.terminated();
        greeting.skip(4);
        ClientMessage salt = new ClientMessage().bytes(greeting.bytes(8));
        greeting.skip(1);
        boolean offersTls = (greeting.u16() & SSL) != 0;
        greeting.skip(16);
        nonce = salt.bytes(greeting.bytes(NONCE - 8)).toBytes();
        greeting.terminated();
        // Any other default leads to a switch of plugins, to the account's own.
        plugin = greeting.terminated().equals(CACHING_SHA2) ? CACHING_SHA2 : NATIVE;

        if (!offersTls && tls.isAtLeast(MySqlTls.Mode.REQUIRED)) {
            throw new LoginRefusedException(
                    "The server at " + login + " offers no TLS, which the mode " + tls + " needs.",
                    "set ssl_cert and ssl_key on the server, or use setSslMode(\"preferred\").");
        }
        boolean encrypt = offersTls && tls.isAtLeast(MySqlTls.Mode.PREFERRED);
        ClientMessage response = new ClientMessage()
                .number(CAPABILITIES | (encrypt ? SSL : 0), 4)
                .number(1 << 30, 4)
                .number(UTF8MB4, 1)
                .bytes(new byte[23]);
        if (encrypt) {
            packets.reply(response);
            packets.startTls(tls);
        }
        byte[] proof = proof().toBytes();
        packets.reply(response.terminated(login.user())
                .number(proof.length, 1)
                .bytes(proof)
                .terminated(plugin));
    }

    private void authenticate() throws GeneralSecurityException {
        for (int round = 0; round < 8; round++) {
            Bytes answer = packets.read();
            int kind = answer.u8();
            if (kind == 0) {
                return;
            } else if (kind == 0xFE) {
                plugin = answer.terminated();
                nonce = answer.bytes(Math.min(NONCE, answer.remaining()));
                packets.reply(proof());
            } else if (answer.remaining() > 1) {
                packets.reply(encryptedPassword(answer.utf8(answer.remaining())));
            } else if (answer.u8() == 4) {
                // The server has no cached hash, as after its restart.
                packets.reply(passwordOrKeyRequest(2));
            }
        }
        throw Bytes.damaged("a login that does not end");
    }

    private ClientMessage proof() throws GeneralSecurityException {
        if (plugin.equals(NATIVE) || plugin.equals(CACHING_SHA2)) {
            return password.length == 0 ? new ClientMessage() : new ClientMessage().bytes(scramble());
        } else if (plugin.equals("sha256_password")) {
            return password.length == 0 ? new ClientMessage().number(0, 1) : passwordOrKeyRequest(1);
        } else if (plugin.equals("mysql_clear_password") && tls.isAtLeast(MySqlTls.Mode.REQUIRED)) {
            return new ClientMessage().bytes(password).number(0, 1);
        }
        throw new LoginRefusedException(
                "The account " + login + " uses the authentication plugin " + plugin + ".",
                "use an account with caching_sha2_password, sha256_password or mysql_native_password;"
                        + " mysql_clear_password works with setSslMode(\"required\") or stricter.");
    }

    private byte[] scramble() throws GeneralSecurityException {
        boolean sha1 = plugin.equals(NATIVE);
        MessageDigest digest = MessageDigest.getInstance(sha1 ? "SHA-1" : "SHA-256");
        byte[] once = digest.digest(password);
        byte[] twice = digest.digest(once);
        digest.update(sha1 ? nonce : twice);
        return xor(once, digest.digest(sha1 ? twice : nonce));
    }

    private ClientMessage passwordOrKeyRequest(int request) {
        if (packets.isEncrypted()) {
            return new ClientMessage().bytes(password).number(0, 1);
        }
        requireKeyRetrieval();
        return new ClientMessage().number(request, 1);
    }

    private void requireKeyRetrieval() {
        if (!tls.keyRetrieval()) {
            throw new LoginRefusedException(
                    "The account " + login + " needs TLS or the server's public key, and both are switched off.",
                    "use setSslMode(\"required\"), or remove allowPublicKeyRetrieval=false.");
        }
    }

    private ClientMessage encryptedPassword(String pem) throws GeneralSecurityException {
        requireKeyRetrieval();
        byte[] key = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
        Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(key)));
        return new ClientMessage().bytes(cipher.doFinal(xor(Arrays.copyOf(password, password.length + 1), nonce)));
    }

    private static byte[] xor(byte[] bytes, byte[] mask) {
        for (int i = 0; i < bytes.length && mask.length > 0; i++) {
            bytes[i] ^= mask[i % mask.length];
        }
        return bytes;
    }
}
