package io.jetcdc.cache.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells whether two definitions are the same. A function is serialized as its name alone, so the digest also covers the
 * code of each of the user's classes that the definition names, and of those in their fields.
 */
final class Digests {
    private static final Pattern NOT_THE_USERS = Pattern.compile(
            "(java|jdk|sun|com\\.hazelcast|io\\.jetcdc(\\.\\w+)?\\.internal)\\..*|io\\.jetcdc(\\.cache)?\\.(Cdc\\w+|RecordPart|StartMode|CachedTable)");

    private final MessageDigest digest;
    private final Set<Type> seen = new HashSet<>();

    private Digests() throws NoSuchAlgorithmException {
        digest = MessageDigest.getInstance("SHA-256");
    }

    static String of(Object... parts) {
        try {
            return new Digests().digestOf(parts);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "A function of the cache cannot be sent to the members, because of " + e
                            + ". Let it use only serializable values, and no field of its class",
                    e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private String digestOf(Object[] parts) throws IOException {
        try (ObjectOutputStream out =
                new ObjectOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
                    {
                        enableReplaceObject(true);
                    }

                    @Override
                    protected void annotateClass(Class<?> type) throws IOException {
                        addCode(type);
                    }

                    /** Whether two equal texts are one object must not count. */
                    @Override
                    protected Object replaceObject(Object object) {
                        return object instanceof String text ? text.intern() : object;
                    }
                }) {
            out.writeObject(parts);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private void addCode(Type type) throws IOException {
        if (!seen.add(type)) {
            return;
        }
        if (type instanceof ParameterizedType generic) {
            addCode(generic.getRawType());
            for (Type argument : generic.getActualTypeArguments()) {
                addCode(argument);
            }
        } else if (type instanceof Class<?> array && array.isArray()) {
            addCode(array.getComponentType());
        } else if (type instanceof Class<?> plain
                && !plain.isPrimitive()
                && !NOT_THE_USERS.matcher(plain.getName()).matches()) {
            try (InputStream code =
                    plain.getResourceAsStream("/" + plain.getName().replace('.', '/') + ".class")) {
                digest.update(code == null ? new byte[0] : code.readAllBytes());
            }
            for (Field field : plain.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    addCode(field.getGenericType());
                }
            }
            addCode(Objects.requireNonNullElse(plain.getGenericSuperclass(), Object.class));
        }
    }
}
