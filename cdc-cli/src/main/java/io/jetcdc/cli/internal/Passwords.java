package io.jetcdc.cli.internal;

import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;
import java.io.Console;

/** Where a database's password comes from. Never from an argument, which other users of the machine can read. */
public final class Passwords {

    private static final String VARIABLE = "JET_CDC_PASSWORD";

    private Passwords() {}

    /** Returns the environment's password, else one typed at a prompt. */
    public static String of(SourceUrl url) {
        if (!UrlSources.provider(url).needsPassword()) {
            return "";
        }
        url.requireUser();
        String password = System.getenv(VARIABLE);
        if (password != null) {
            return password;
        }
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password for %s: ", url);
        if (typed == null) {
            throw new IllegalArgumentException("Set " + VARIABLE + " to the password for " + url
                    + " (empty if there is none); there is no terminal to ask at");
        }
        return new String(typed);
    }
}
