package io.jetcdc.testkit.server;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What tells one server from another. */
record ServerSpec(
        Product product,
        String version,
        Map<String, String> options,
        @Nullable TlsMaterial tls) {

    static boolean inContainers() {
        return Boolean.getBoolean("jetcdc.containers");
    }

    /** Skips a test that needs one server to reach another, or a server's files. */
    static void requireLocalProcesses() {
        Skip.unless(!inContainers(), "This needs servers that are local processes, not containers");
    }

    /** Returns {@code name=value} pairs overlaid with this server's own options. */
    Map<String, String> optionsOver(String... defaults) {
        Map<String, String> all = new LinkedHashMap<>();
        for (String pair : defaults) {
            String[] parts = pair.split("=", 2);
            all.put(parts[0], parts[1]);
        }
        all.putAll(options);
        return all;
    }
}
