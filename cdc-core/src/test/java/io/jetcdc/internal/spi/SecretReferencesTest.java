package io.jetcdc.internal.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretReferencesTest {
    private static final String SERVER = "cdc@db:5432";

    @TempDir
    Path folder;

    @AfterEach
    void offerNothing() {
        System.clearProperty(OfferedSecrets.FOLDER);
        System.clearProperty(OfferedSecrets.VARIABLES);
    }

    @Test
    void aSealedPasswordOpensForItsServerAlone() {
        String sealed = SecretReferences.seal("s3cret $1 ü", SERVER);

        assertThat(sealed).doesNotContain("s3cret").isNotEqualTo(SecretReferences.seal("s3cret $1 ü", SERVER));
        assertThat(SecretReferences.resolve(sealed, SERVER)).isEqualTo("s3cret $1 ü");
        assertThatThrownBy(() -> SecretReferences.resolve(sealed, "cdc@elsewhere:5432"))
                .hasMessageContaining("another server or user");
        assertThatThrownBy(() -> SecretReferences.resolve(sealed.replaceFirst("[^.]*}", "AA}"), SERVER))
                .hasMessageContaining("damaged");
    }

    @Test
    void aClientsPropertiesOpenOnlyBesideItsAddresses() {
        String sealed = SecretReferences.seal("s3cret", SecretReferences.audience("password", "a:1"));

        assertThat(SecretReferences.resolve(Map.of("bootstrap.servers", "a:1", "password", sealed)))
                .containsEntry("password", "s3cret");
        assertThat(SecretReferences.resolve(Map.of("bootstrap.servers", "a:1", "client.id", sealed)))
                .containsEntry("client.id", sealed);
        assertThatThrownBy(() -> SecretReferences.resolve(
                        Map.of("bootstrap.servers", "a:1", "schema.registry.url", "http://b", "password", sealed)))
                .hasMessageContaining("another server");
    }

    @Test
    void onlyWhatIsOfferedCanBeNamed() throws IOException {
        Path offered = Files.createDirectory(folder.resolve("offered"));
        Files.writeString(offered.resolve("db"), "\uFEFF s3cret$1\r\n");
        Files.writeString(folder.resolve("beside"), "other");
        assertThatThrownBy(() -> SecretReferences.resolve("${secret:db}", SERVER))
                .hasMessageContaining("offers no secret");

        System.setProperty(OfferedSecrets.FOLDER, offered.toString());
        assertThat(SecretReferences.resolve(SecretReferences.seal("user:${secret:db}", SERVER), SERVER))
                .isEqualTo("user: s3cret$1");
        assertThatThrownBy(() -> SecretReferences.resolve("${secret:../beside}", SERVER))
                .hasMessageContaining("A secret's name");
        assertThatThrownBy(() -> SecretReferences.resolve("${secret:PATH}", SERVER))
                .hasMessageContaining("offers no secret");

        System.setProperty(OfferedSecrets.VARIABLES, "OTHER, PATH");
        assertThat(SecretReferences.resolve("${secret:PATH}", SERVER)).isEqualTo(System.getenv("PATH"));
    }
}
