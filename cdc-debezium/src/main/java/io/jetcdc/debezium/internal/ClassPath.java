package io.jetcdc.debezium.internal;

import io.jetcdc.CdcException;
import java.net.URL;
import java.util.Objects;

/** Finds a connector's class. It names no class of Debezium, so that it loads beside any version of that. */
final class ClassPath {
    /** Gone since Debezium 2.0. */
    private static final String OF_DEBEZIUM_1 = "io/debezium/relational/history/DatabaseHistory.class";

    private ClassPath() {}

    static Class<?> connector(String name) {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassPath.class.getClassLoader());
        URL old = loader.getResource(OF_DEBEZIUM_1);
        if (old != null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Debezium 1.x is on the class path, in " + old.toString().replaceFirst("!/.*", "")
                            + ", and clashes with the Debezium 3 of Jet CDC.",
                    "remove that jar. Hazelcast's full"
                            + " distribution has it as lib/hazelcast-jet-cdc-*.jar; the slim one does not.");
        }
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The connector " + name + " cannot be loaded (" + e + ").",
                    "put its jar, and those that it" + " needs, on the class path of every member.",
                    e);
        }
    }
}
