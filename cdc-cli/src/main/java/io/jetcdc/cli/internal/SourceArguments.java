package io.jetcdc.cli.internal;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.internal.spi.url.OperatorWording;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.TypedNames;
import io.jetcdc.internal.spi.url.UrlSources;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of the commands that talk to a database themselves. */
final class SourceArguments {

    @Parameters(
            paramLabel = "URL",
            description = {
                "mysql://user@host:port/db, postgres://user@host:port/db or yugabyte://master1:7100,master2:7100/db.",
                "The password comes from JET_CDC_PASSWORD or a prompt."
            })
    private String url = "";

    @Option(
            names = "--table",
            paramLabel = "PATTERN",
            description = "A table's name, or a regular expression for schema.table (db.table on MySQL)."
                    + " Repeatable, or with commas; by default every table.")
    private List<String> tables = new ArrayList<>();

    SourceUrl url() {
        return SourceUrl.parse(url);
    }

    CdcSourceBuilder<?> builder(String sourceName) {
        SourceUrl parsed = url();
        CdcSourceBuilder<?> builder = UrlSources.builder(sourceName, parsed, Passwords.of(parsed));
        if (!tables.isEmpty()) {
            builder.setTableIncludeList(TypedNames.TABLES.patterns(names(), parsed.database()));
        }
        return builder;
    }

    /** Words one of the source's messages in the terms of these arguments. */
    String reword(String message) {
        return OperatorWording.of(TypedNames.TABLES.asTyped(message, names(), url().database()));
    }

    private List<String> names() {
        return TypedNames.split("--table", tables);
    }
}
