package io.jetcdc.internal.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The AES keys that this JVM knows. It seals only with one that it drew itself, so a key that someone hands it opens
 * nothing new. A sealed text is {@code 1.KEY_ID.BASE64}, and opens only for the audience that it was sealed for: the
 * server that may be sent it.
 */
public final class MemberKeys {
    public static final int KEY_BYTES = 32;
    private static final String VERSION = "1";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int ID_BYTES = 12;

    /** A member that has just joined is sent the others' keys within this time. */
    private static final long ARRIVAL_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final byte[] OWN = random(KEY_BYTES);
    private static final Map<String, byte[]> KEYS = new HashMap<>();

    private MemberKeys() {}

    /** Returns the keys that something may be sealed with, by id. */
    public static synchronized Map<String, byte[]> all() {
        return Map.copyOf(KEYS);
    }

    /** Learns a key, and returns its id. */
    public static synchronized String add(byte[] key) {
        if (key.length != KEY_BYTES) {
            throw new IllegalArgumentException("A key has " + KEY_BYTES + " bytes, not " + key.length);
        }
        try {
            String id = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(key), 0, ID_BYTES);
            KEYS.put(id, key.clone());
            MemberKeys.class.notifyAll();
            return id;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String seal(String text, String audience) {
        byte[] nonce = random(NONCE_BYTES);
        try {
            byte[] body = cipher(Cipher.ENCRYPT_MODE, OWN, nonce, audience).doFinal(text.getBytes(UTF_8));
            byte[] both = Arrays.copyOf(nonce, NONCE_BYTES + body.length);
            System.arraycopy(body, 0, both, NONCE_BYTES, body.length);
            return VERSION + "." + add(OWN) + "."
                    + Base64.getUrlEncoder().withoutPadding().encodeToString(both);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static String open(String sealed, String audience) {
        String[] parts = sealed.split("\\.", -1);
        if (parts.length != 3 || !parts[0].equals(VERSION)) {
            throw unreadable("A sealed password is damaged, or from a later release.");
        }
        byte[] key = await(parts[1]);
        try {
            byte[] both = Base64.getUrlDecoder().decode(parts[2]);
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(both, NONCE_BYTES), audience);
            return new String(cipher.doFinal(both, NONCE_BYTES, both.length - NONCE_BYTES), UTF_8);
        } catch (AEADBadTagException e) {
            throw unreadable(
                    "A password was given for another server or user, and is not used as that of " + audience + ".");
        } catch (GeneralSecurityException | RuntimeException e) {
            throw unreadable("A sealed password is damaged.");
        }
    }

    private static synchronized byte[] await(String id) {
        long deadline = System.nanoTime() + ARRIVAL_NANOS;
        try {
            while (!KEYS.containsKey(id) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(MemberKeys.class, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        byte[] key = KEYS.get(id);
        if (key == null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "A password is sealed with the key " + id + ", which this member lacks.",
                    "give the password again, or start the member with the folder of keys that holds " + id + ".key.");
        }
        return key;
    }

    private static Cipher cipher(int mode, byte[] key, byte[] nonce, String audience) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        cipher.updateAAD(audience.getBytes(UTF_8));
        return cipher;
    }

    private static CdcException unreadable(String problem) {
        return new CdcException(CdcException.Kind.SET_UP, problem, "give the password again.");
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
