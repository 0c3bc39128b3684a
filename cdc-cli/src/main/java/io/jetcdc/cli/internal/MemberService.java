package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.logging.ILogger;
import io.jetcdc.changelog.internal.ChangeLogKeeper;
import io.jetcdc.changelog.internal.StateFolder;
import io.jetcdc.cli.internal.http.ApiToken;
import io.jetcdc.cli.internal.http.HttpService;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What makes a Hazelcast member a service for change logs: it keeps them, and may serve HTTP. */
public final class MemberService implements AutoCloseable {
    private final Path state;
    private final StateFolder folder;
    private final @Nullable HttpService http;
    private @Nullable ChangeLogKeeper keeper;

    /** Reads the folders and takes the port, so that a mistake shows before a member joins its cluster. */
    public MemberService(Path state, Path keys, @Nullable String address, @Nullable Path tokenFile) throws IOException {
        if (address == null && tokenFile != null) {
            throw new IllegalArgumentException("--token-file needs --http");
        }
        this.state = state;
        this.folder = StateFolder.open(state, keys);
        this.http = address == null
                ? null
                : new HttpService(HttpService.parseAddress(address), ApiToken.load(tokenFile, state.resolve("token")));
    }

    public void start(HazelcastInstance member) throws InterruptedException {
        keeper = ChangeLogKeeper.start(member, folder);
        ILogger logger = member.getLoggingService().getLogger(MemberService.class);
        if (http != null) {
            http.start(member);
        }
        logger.info("Change logs are kept in " + state);
    }

    /** Returns where the page is. */
    public URI uri() {
        return Objects.requireNonNull(http).uri();
    }

    @Override
    public void close() {
        if (http != null) {
            http.close();
        }
        if (keeper != null) {
            keeper.close();
        }
    }
}
