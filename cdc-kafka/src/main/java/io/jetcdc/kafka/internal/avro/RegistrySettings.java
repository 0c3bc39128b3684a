package io.jetcdc.kafka.internal.avro;

import java.util.Map;
import java.util.regex.Pattern;

/** The properties of Confluent's serializers. One that would be ignored is refused, since the user relies on it. */
public final class RegistrySettings {
    private static final Pattern FAMILY = Pattern.compile(
            "(schema\\.registry|basic\\.auth|bearer\\.auth|apicurio|use\\.latest|proxy|rule|avro)\\..*|.*\\.(subject|context)\\.name\\.strategy|context\\.name\\.strategy|(auto\\.register|normalize)\\.schemas|use\\.schema\\.(id|guid)|(id|latest)\\.compatibility\\.strict");
    private static final Pattern HONOURED = Pattern.compile(
            "schema\\.registry\\.(url|ssl\\.(?!endpoint|enabled|cipher|engine).*)|basic\\.auth\\.user\\.info|bearer\\.auth\\.token");
    /** The values that describe what is done anyway. */
    private static final Map<String, String> FIXED = Map.of(
            "basic.auth.credentials.source", "USER_INFO",
            "bearer.auth.credentials.source", "STATIC_TOKEN",
            "auto.register.schemas", "true",
            "normalize.schemas", "false",
            "use.latest.version", "false",
            "schema.registry.ssl.endpoint.identification.algorithm", "https");

    private RegistrySettings() {}

    /** Throws {@link IllegalArgumentException} for a property of the registry that is wrong or not honoured. */
    public static void check(String key, String value) {
        if (key.equals(Registry.URL)) {
            Registry.checkUrl(value);
        }
        if (FAMILY.matcher(key).matches()
                && !HONOURED.matcher(key).matches()
                && !value.strip().equalsIgnoreCase(FIXED.get(key))) {
            throw new IllegalArgumentException("The property " + key
                    + (FIXED.containsKey(key) ? " can only be " + FIXED.get(key) : " is not supported")
                    + ". The schema registry takes " + Registry.URL
                    + ", basic.auth.user.info or bearer.auth.token, and key and trust stores as schema.registry.ssl.*");
        }
    }
}
