package io.jetcdc.internal.spi.url;

import io.jetcdc.CdcSourceBuilder;
import java.util.List;

/** A database's entry for {@link UrlSources}, found by {@link java.util.ServiceLoader}. */
public interface SourceProvider {

    /** Returns the URL schemes, in lower case. */
    List<String> schemes();

    /** Tells whether the database has logins, so that a password must be asked for. */
    default boolean needsPassword() {
        return true;
    }

    /** Returns a builder for every table of the URL's database, or throws {@link IllegalArgumentException}. */
    CdcSourceBuilder<?> builder(String name, SourceUrl url, String password);
}
