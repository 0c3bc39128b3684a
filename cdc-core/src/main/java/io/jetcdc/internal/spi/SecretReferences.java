package io.jetcdc.internal.spi;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Texts that stand for a password until a member is about to send it: {@code ${sealed:...}} as a whole value, and
 * {@code ${secret:NAME}} anywhere in one.
 */
public final class SecretReferences {
    private static final Pattern NAMED = Pattern.compile("\\$\\{secret:([^}]*)}");
    private static final Pattern SEALED = Pattern.compile("\\$\\{sealed:([^}]*)}");
    private static final Pattern ADDRESS_KEY = Pattern.compile(".*\\.(servers|url)");

    private SecretReferences() {}

    public static String named(String name) {
        return "${secret:" + OfferedSecrets.requireName(name) + "}";
    }

    /** Tells whether a value is one name of a secret, and so gives nothing away. */
    public static boolean isNamed(String value) {
        return NAMED.matcher(value).matches();
    }

    public static boolean isSealed(String value) {
        return SEALED.matcher(value).matches();
    }

    /** Tells whether a value holds the name of a secret anywhere. */
    public static boolean namesSecret(String value) {
        return NAMED.matcher(value).find();
    }

    /** Returns a value in a form that is safe to keep; it may be in one already. */
    public static String seal(String value, String audience) {
        return isNamed(value) || isSealed(value) ? value : "${sealed:" + MemberKeys.seal(value, audience) + "}";
    }

    /** Returns a value as it was given, with names of secrets left in it. */
    public static String unseal(String value, String audience) {
        Matcher sealed = SEALED.matcher(value);
        return sealed.matches() ? MemberKeys.open(sealed.group(1), audience) : value;
    }

    /** Returns what is to be sent to the server {@code audience}. */
    public static String resolve(String value, String audience) {
        return NAMED.matcher(unseal(value, audience))
                .replaceAll(name -> Matcher.quoteReplacement(OfferedSecrets.read(name.group(1))));
    }

    /** Resolves the secrets among the properties of a client that they alone lead to its servers, such as Kafka's. */
    public static Map<String, String> resolve(Map<String, String> properties) {
        String servers = serversOf(properties);
        Map<String, String> resolved = new HashMap<>(properties);
        resolved.replaceAll((key, value) -> holdsSecret(key) ? resolve(value, audience(key, servers)) : value);
        return resolved;
    }

    /** Returns the audience of a property. Under another key its value could come back in an error, so that is part of it. */
    public static String audience(String key, String server) {
        return key + " of " + server;
    }

    public static String serversOf(Map<String, String> properties) {
        Map<String, String> addresses = new TreeMap<>(properties);
        addresses.keySet().removeIf(key -> !ADDRESS_KEY.matcher(key).matches());
        return String.join(" and ", addresses.values());
    }

    /** Tells whether a property's value is a secret, as opposed to the address of what hands one out. */
    public static boolean holdsSecret(String key) {
        return Secrets.isSecret(key) && !ADDRESS_KEY.matcher(key).matches();
    }
}
