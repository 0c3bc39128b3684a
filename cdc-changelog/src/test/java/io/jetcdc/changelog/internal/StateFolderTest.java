package io.jetcdc.changelog.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.changelog.internal.StoredChangeLog.Goal;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.spi.SecretReferences;
import io.jetcdc.testkit.server.Golden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden/state-v2");
    private static final String KEY = "keys/630dcd2966c4336691125448.key";

    @TempDir
    Path folder;

    @Test
    void theGoldenFolderIsReadAndWritten() throws IOException {
        Map<String, StoredChangeLog> entries = open(GOLDEN).entries();
        StoredChangeLog paused = Objects.requireNonNull(entries.get("Shop"));
        ChangeLogDefinition definition = paused.definition();

        assertThat(entries).containsEntry("shop", new StoredChangeLog(8, Goal.REMOVED, ""));
        assertThat(paused).isEqualTo(new StoredChangeLog(7, Goal.PAUSED, DefinitionFile.write(definition)));
        assertThat(SecretReferences.resolve(
                        definition.text(Setting.PASSWORD),
                        new ChangeLogSource(definition).capture().address()))
                .isEqualTo("golden");

        StateFolder copy = open(folder);
        entries.forEach(copy::write);
        copy.write("shop", new StoredChangeLog(7, Goal.RUNNING, "an older one"));
        for (String file : new String[] {"changelogs/+Shop.yaml", "changelogs/shop.yaml", KEY}) {
            assertThat(folder.resolve(file)).hasSameBinaryContentAs(GOLDEN.resolve(file));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(file))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void anEntryOfTheFirstFormatRunsAndCountsAsExposed() {
        StoredChangeLog entry = StoredChangeLog.parse(Golden.text("changelog-v1.yaml"));

        assertThat(entry.goal()).isEqualTo(Goal.RUNNING);
        assertThat(entry.definition().exposesSecret()).isTrue();
    }

    @Test
    void aDamagedFileIsNamedAndNeverPassedOver() throws IOException {
        Path file = Files.createDirectory(folder.resolve("changelogs")).resolve("a.yaml");
        for (String text :
                new String[] {"", "name: a\nsource: [", "# Jet CDC change log, format 3, revision 1, running\n"}) {
            Files.writeString(file, text);
            assertThatThrownBy(() -> open(folder)).hasMessageContainingAll(file.toString(), "Remedy");
        }
    }

    private static StateFolder open(Path state) {
        return StateFolder.open(state, state.resolve("keys"));
    }
}
