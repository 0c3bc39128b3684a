package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.MemberKeys;
import io.jetcdc.internal.spi.options.Require;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A member's copy of the change logs, a file for each, and the keys of their passwords. The members of one cluster may
 * share it, as they write the same.
 */
public final class StateFolder {
    private static final String YAML = ".yaml";
    private static final String KEY = ".key";
    private static final String KEY_FORMAT = "1 ";

    private final Path changeLogs;
    private final Path keys;
    private final Map<String, StoredChangeLog> entries = new HashMap<>();

    private StateFolder(Path folder, Path keys) {
        this.changeLogs = folder.resolve("changelogs");
        this.keys = keys;
    }

    /** Reads the folders, which need not exist, and has this JVM learn the keys. */
    public static StateFolder open(Path folder, Path keys) {
        StateFolder state = new StateFolder(folder, keys);
        readAll(keys, KEY, StateFolder::learnKey);
        readAll(state.changeLogs, YAML, state::learnChangeLog);
        return state;
    }

    static Optional<StateFolder> of(HazelcastInstance member) {
        return Optional.ofNullable((StateFolder) member.getUserContext().get(StateFolder.class.getName()));
    }

    void attachTo(HazelcastInstance member) {
        member.getUserContext().put(StateFolder.class.getName(), this);
    }

    synchronized Map<String, StoredChangeLog> entries() {
        return Map.copyOf(entries);
    }

    /** Keeps an entry unless a later one is here. The keys go first, since it is useless without them. */
    synchronized void write(String name, StoredChangeLog entry) {
        if (entry.isLaterThan(entries.get(name))) {
            writeKeys();
            write(changeLogs.resolve(fileName(name)), entry.text());
            entries.put(name, entry);
        }
    }

    synchronized void writeKeys() {
        MemberKeys.all().forEach((id, key) -> {
            if (!Files.exists(keys.resolve(id + KEY))) {
                write(keys.resolve(id + KEY), KEY_FORMAT + Base64.getEncoder().encodeToString(key) + "\n");
            }
        });
    }

    /** Fails unless a change log could be kept here. */
    void requireWritable() {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(changeLogs), ".", ".tmp"));
        } catch (IOException e) {
            throw unwritable(changeLogs, e);
        }
        writeKeys();
    }

    /** Marks capitals, since a file system may not tell {@code Shop} from {@code shop}. */
    private static String fileName(String name) {
        return Require.name(name).replaceAll("[A-Z]", "+$0") + YAML;
    }

    private void learnChangeLog(String fileName, String text) {
        String name = Require.name(fileName.replace("+", ""));
        StoredChangeLog entry = StoredChangeLog.parse(text);
        if (entry.exists() && !entry.definition().name().equals(name)) {
            throw new IllegalArgumentException(
                    "It holds the change log '" + entry.definition().name() + "'");
        }
        entries.put(name, entry);
    }

    private static void learnKey(String id, String text) {
        if (!text.startsWith(KEY_FORMAT)
                || !MemberKeys.add(Base64.getDecoder()
                                .decode(text.substring(KEY_FORMAT.length()).strip()))
                        .equals(id)) {
            throw new IllegalArgumentException("It is not the key of that name");
        }
    }

    private static void readAll(Path folder, String suffix, BiConsumer<String, String> reader) {
        Path file = folder;
        try (Stream<Path> listing = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
            List<Path> files =
                    listing.filter(each -> each.toString().endsWith(suffix)).toList();
            for (Path each : files) {
                file = each;
                String name = String.valueOf(each.getFileName());
                reader.accept(name.substring(0, name.length() - suffix.length()), Files.readString(each));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "Cannot read " + file + ": " + (e instanceof IOException ? e : e.getMessage()) + ".",
                    "restore it from another member or a backup, or move it away and add its change log again.");
        }
    }

    private static void write(Path file, String text) {
        try {
            PrivateFiles.write(file, text);
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    private static CdcException unwritable(Path path, IOException e) {
        return new CdcException(
                CdcException.Kind.SET_UP,
                "A member cannot write " + path + ", so change logs would not outlast a restart: " + e + ".",
                "make room and let the member's user write there, or start the member with another --state.");
    }
}
