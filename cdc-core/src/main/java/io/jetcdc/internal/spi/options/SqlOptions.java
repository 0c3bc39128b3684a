package io.jetcdc.internal.spi.options;

import com.hazelcast.function.SupplierEx;
import io.jetcdc.Engine;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.internal.spi.SqlSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the builder of a database with one log collects. */
public final class SqlOptions {
    public final SourceOptions source;
    public final Map<String, String> customProperties = new LinkedHashMap<>();
    public final Map<String, String> driverProperties = new LinkedHashMap<>();
    public @Nullable String host;
    public int port;
    public @Nullable String user;
    public @Nullable SupplierEx<String> password;
    public Duration timeout = Duration.ofSeconds(30);
    public Engine engine = Engine.DIRECT;
    public @Nullable String startPosition;
    public @Nullable Instant startTime;
    public int snapshotConnections = 4;
    public int chunkSize = 100_000;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);

    public SqlOptions(SourceOptions source, int defaultPort) {
        this.source = source;
        this.port = defaultPort;
        Stream.of(Flag.values()).forEach(flag -> set(flag, flag.byDefault));
    }

    public void set(Flag flag, boolean on) {
        if (on) {
            flags.add(flag);
        } else {
            flags.remove(flag);
        }
    }

    /** Returns the settings, or throws {@link IllegalStateException}. */
    public SqlSettings settings() {
        if (host == null || user == null || password == null) {
            throw new IllegalStateException("The source is missing required settings. Call:"
                    + (host == null ? " setDatabaseAddress" : "")
                    + (user == null ? " setDatabaseUser" : "")
                    + (password == null ? " setDatabasePassword" : ""));
        }
        if (startPosition != null && startTime != null) {
            throw new IllegalStateException("Both a start position and a start time are set: keep one");
        }
        boolean fromThePast = startPosition != null || startTime != null;
        SourceSettings shared = source.resumes() && engine == Engine.DIRECT
                ? source.settingsWith(StartMode.SNAPSHOT_THEN_STREAM)
                : source.settings(fromThePast ? StartMode.STREAM_ONLY : StartMode.SNAPSHOT_THEN_STREAM);
        if (fromThePast && shared.startMode() != StartMode.STREAM_ONLY) {
            throw new IllegalStateException(
                    "A start position or time excludes a snapshot: remove it, or the start mode " + source.startMode);
        }
        Set<Flag> on = EnumSet.copyOf(flags);
        if (on.contains(Flag.REFRESH_ON_RECONNECT)) {
            on.add(Flag.REFRESH_ON_LOST_POSITION);
        }
        return new SqlSettings(
                shared,
                new Login(host, port, user, password, timeout, Map.copyOf(driverProperties)),
                startPosition,
                startTime,
                snapshotConnections,
                chunkSize,
                on,
                Objects.requireNonNullElse(source.startMode, shared.startMode()),
                false);
    }
}
