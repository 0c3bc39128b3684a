package io.jetcdc.internal.spi.url;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.internal.spi.properties.CustomProperties;
import java.time.Duration;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Turns a URL into the builder of whichever database on the class path knows its scheme. */
public final class UrlSources {

    /** The parameter for the seconds that a server may stay silent, named as in libpq. */
    public static final String CONNECT_TIMEOUT = "connect_timeout";

    private UrlSources() {}

    public static CdcSourceBuilder<?> builder(String name, SourceUrl url, String password) {
        return provider(url).builder(name, url, password);
    }

    public static SourceProvider provider(SourceUrl url) {
        Set<String> known = new TreeSet<>();
        for (SourceProvider provider : ServiceLoader.load(SourceProvider.class, UrlSources.class.getClassLoader())) {
            if (provider.schemes().contains(url.scheme())) {
                return provider;
            }
            known.addAll(provider.schemes());
        }
        throw new IllegalArgumentException("No source knows " + url.scheme() + "://. Use one of " + known
                + ", or put that database's jet-cdc jar on the class path");
    }

    /** Gives a builder the URL's address and user, and its parameters as custom properties. */
    public static <B extends SqlSourceBuilder<B>> B logIn(B builder, SourceUrl url, String password) {
        if (url.addresses().size() != 1) {
            throw new IllegalArgumentException("A " + url.scheme() + ":// URL takes one host, unlike " + url);
        }
        SourceUrl.Address address = url.addresses().get(0);
        builder.setDatabaseAddress(address.host().replaceAll("[\\[\\]]", ""))
                .setDatabaseUser(url.requireUser())
                .setDatabasePassword(password);
        if (address.port() != null) {
            builder.setDatabasePort(address.port());
        }
        url.parameters().forEach((key, value) -> {
            if (key.equals(CONNECT_TIMEOUT)) {
                setTimeout(builder, CustomProperties.parseInt(key, value));
            } else {
                builder.setCustomProperty(key, value);
            }
        });
        return builder;
    }

    /** To libpq 0 means for ever, but a source must notice a dead server, so that keeps the default. */
    private static void setTimeout(SqlSourceBuilder<?> builder, int seconds) {
        if (seconds > 0) {
            builder.setConnectionTimeout(Duration.ofSeconds(seconds));
        }
    }
}
