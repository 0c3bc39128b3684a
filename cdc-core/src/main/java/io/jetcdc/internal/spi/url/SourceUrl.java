package io.jetcdc.internal.spi.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code scheme://[user@]host[:port][,host[:port]...][/database][?key=value&...]}. No message repeats the text, since a
 * user may have put a password into it.
 */
public record SourceUrl(
        String scheme,
        @Nullable String user,
        List<Address> addresses,
        @Nullable String database,
        Map<String, String> parameters) {

    private static final String FORM = "scheme://user@host:port/database";
    private static final String NO_PASSWORD =
            "A source URL must not hold a password, which other users could see: set JET_CDC_PASSWORD instead";
    // java.net.URI knows neither several hosts nor underscores in their names.
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[A-Za-z]+)(?:\\+\\w+)?://(?:(?<user>[^/?]*)@)?(?<hosts>[^/?@]+)(?:/(?<database>[^/?@]*)/?)?(?:\\?(?<query>.*))?");
    private static final Pattern PARAMETER = Pattern.compile("([^&=]+)=([^&]*)");
    private static final Pattern ADDRESS = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");

    /** A host, in brackets if it is an IPv6 address, and its port if one was given. */
    public record Address(String host, @Nullable Integer port) {

        /** Reads {@code host[:port]}. */
        public static Address parse(String text) {
            Matcher parts = ADDRESS.matcher(text);
            boolean matches = parts.matches();
            Integer port = matches && parts.group(2) != null ? Integer.valueOf(parts.group(2)) : null;
            if (!matches || (port != null && (port < 1 || port > 65_535))) {
                throw new IllegalArgumentException("An address is host or host:port, with a port from 1 to 65535");
            }
            return new Address(parts.group(1), port);
        }

        @Override
        public String toString() {
            return port == null ? host : host + ":" + port;
        }
    }

    /** Reads a URL, or throws {@link IllegalArgumentException}. */
    public static SourceUrl parse(String text) {
        Matcher parts = URL.matcher(text.strip().replaceFirst("(?i)^jdbc:", ""));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "A source URL has the form " + FORM + ", with no password and special characters as %XX");
        }
        String user = parts.group("user");
        if (user != null && user.contains(":")) {
            throw new IllegalArgumentException(NO_PASSWORD);
        }
        Map<String, String> parameters = parameters(parts.group("query"));
        return new SourceUrl(
                parts.group("scheme").toLowerCase(Locale.ROOT),
                either("user", decodeOptional(user), parameters.remove("user")),
                Arrays.stream(parts.group("hosts").split(",", -1))
                        .map(Address::parse)
                        .toList(),
                either("database", decodeOptional(parts.group("database")), parameters.remove("dbname")),
                Collections.unmodifiableMap(parameters));
    }

    /** Returns a URL's text with the value of each parameter replaced by what a function makes of key and value. */
    public static String mapParameters(String text, BinaryOperator<String> change) {
        int query = text.indexOf('?') + 1;
        if (query == 0) {
            return text;
        }
        return text.substring(0, query)
                + PARAMETER.matcher(text.substring(query)).replaceAll(pair -> {
                    String value = decode(pair.group(2));
                    String changed = change.apply(decode(pair.group(1)), value);
                    return Matcher.quoteReplacement(
                            changed.equals(value)
                                    ? pair.group()
                                    : pair.group(1) + "="
                                            + changed.replace("%", "%25").replace("&", "%26"));
                });
    }

    public String requireUser() {
        return require(user, "user");
    }

    public String requireDatabase() {
        return require(database, "database");
    }

    /** Leaves out the parameters, which may hold a key store's password. */
    @Override
    public String toString() {
        return scheme + "://" + (user == null ? "" : user + "@")
                + addresses.stream().map(Address::toString).collect(Collectors.joining(","))
                + (database == null ? "" : "/" + database);
    }

    private String require(@Nullable String part, String name) {
        if (part == null) {
            throw new IllegalArgumentException(
                    this + " names no " + name + ": write " + FORM.replace("scheme", scheme));
        }
        return part;
    }

    private static Map<String, String> parameters(@Nullable String query) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String pair : query == null || query.isEmpty() ? new String[0] : query.split("&")) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new IllegalArgumentException("A source URL's parameters have the form ?key=value&key=value");
            }
            String key = decode(pair.substring(0, equals));
            if (key.matches("(?i)((database|driver)\\.)?password")) {
                throw new IllegalArgumentException(NO_PASSWORD);
            }
            parameters.put(key, decode(pair.substring(equals + 1)));
        }
        return parameters;
    }

    /** JDBC and libpq also take these parts as parameters. */
    private static @Nullable String either(String name, @Nullable String part, @Nullable String parameter) {
        if (part != null && parameter != null && !part.equals(parameter)) {
            throw new IllegalArgumentException("A source URL names two different " + name + "s: keep one");
        }
        return part != null || parameter == null || parameter.isEmpty() ? part : parameter;
    }

    private static @Nullable String decodeOptional(@Nullable String text) {
        return text == null || text.isEmpty() ? null : decode(text);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw new IllegalArgumentException(
                    "In a source URL, % starts two hexadecimal digits: write %25 for itself");
        }
    }
}
