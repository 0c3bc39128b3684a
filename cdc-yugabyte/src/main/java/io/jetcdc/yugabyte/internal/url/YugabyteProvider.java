package io.jetcdc.yugabyte.internal.url;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.internal.spi.url.SourceProvider;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.yugabyte.YugabyteCdcSources;
import java.util.List;

/** Reads {@code yugabyte://master1:7100,master2:7100/database?key=value}. */
public final class YugabyteProvider implements SourceProvider {
    @Override
    public List<String> schemes() {
        return List.of("yugabyte");
    }

    @Override
    public boolean needsPassword() {
        return false;
    }

    @Override
    public CdcSourceBuilder<?> builder(String name, SourceUrl url, String password) {
        if (url.user() != null || url.database() == null) {
            throw new IllegalArgumentException(
                    "A yugabyte:// URL names the masters and a database, and no user: yugabyte://host:7100,host:7100/database");
        }
        YugabyteCdcSources.Builder builder = YugabyteCdcSources.yugabyte(name)
                .setMasterAddresses(
                        url.addresses().stream().map(Object::toString).toArray(String[]::new))
                .setDatabaseName(url.requireDatabase());
        url.parameters().forEach((key, value) -> set(builder, key, value));
        return builder;
    }

    private static void set(YugabyteCdcSources.Builder builder, String key, String value) {
        switch (key) {
            case "stream" -> builder.setStreamId(value);
            case "tservers" -> builder.setTabletServerAddresses(value);
            case "partial" -> builder.setPartialUpdates(flag(key, value));
            case "legacy" -> builder.setLegacyStreams(flag(key, value));
            case "nosavepoints" -> builder.setNoSavepoints(flag(key, value));
            case "unpartitioned" -> builder.setUnpartitionedTables(value);
            case "sslrootcert" -> builder.setSslRootCertificateFile(value);
            case "sslcert" -> builder.setSslCertificateFile(value);
            case "sslkey" -> builder.setSslKeyFile(value);
            case "sslverifyhost" -> builder.setSslVerifyHost(flag(key, value));
            default ->
                throw new IllegalArgumentException(
                        "A yugabyte:// URL has no parameter '" + key + "'. It takes stream,"
                                + " tservers, partial, legacy, nosavepoints, unpartitioned, sslrootcert, sslcert, sslkey and sslverifyhost");
        }
    }

    private static boolean flag(String key, String value) {
        if (!value.equals("true") && !value.equals("false")) {
            throw new IllegalArgumentException("The parameter " + key + " must be true or false");
        }
        return value.equals("true");
    }
}
