package io.jetcdc.yugabyte.internal.rpc;

import io.jetcdc.internal.spi.url.SourceUrl;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The RPC address of a master or a tablet server. */
public record Endpoint(String host, int port) implements Serializable {
    /** Reads addresses of the form {@code host[:port]}; one text may hold several, with commas between. */
    public static List<Endpoint> parse(int defaultPort, String... lists) {
        return Arrays.stream(lists)
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(text -> SourceUrl.Address.parse(text.strip()))
                .map(address -> new Endpoint(address.host(), Objects.requireNonNullElse(address.port(), defaultPort)))
                .toList();
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
