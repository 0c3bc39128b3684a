package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.KafkaKeys;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.spi.SecretReferences;
import io.jetcdc.internal.spi.properties.CustomProperties;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** Has the members seal and compare the passwords of definitions. */
final class DefinitionSecrets {
    private DefinitionSecrets() {}

    /** Returns a definition that any client may read, once every member has shown that it can use it. */
    static ChangeLogDefinition seal(HazelcastInstance instance, ChangeLogDefinition definition)
            throws InterruptedException {
        String given = DefinitionFile.write(definition);
        String sealed = MemberTask.run(instance, definition.name(), member -> {
            String text = DefinitionFile.write(each(DefinitionFile.parse(given), SecretReferences::seal));
            KeySharing.share(member);
            return text;
        });
        MemberTask.runOnAll(
                instance,
                member -> each(DefinitionFile.parse(sealed), (secret, audience) -> {
                    SecretReferences.resolve(secret, audience);
                    return secret;
                }));
        return DefinitionFile.parse(sealed);
    }

    /** Returns the settings in which two definitions differ, however their passwords were sealed. */
    static List<Setting> differences(HazelcastInstance instance, ChangeLogDefinition one, ChangeLogDefinition other)
            throws InterruptedException {
        String first = DefinitionFile.write(one);
        String second = DefinitionFile.write(other);
        return MemberTask.run(instance, one.name(), member -> unsealed(first).differences(unsealed(second)));
    }

    private static ChangeLogDefinition unsealed(String yaml) {
        return each(DefinitionFile.parse(yaml), (secret, audience) -> {
            try {
                return SecretReferences.unseal(secret, audience);
            } catch (CdcException keyIsLost) {
                return secret;
            }
        });
    }

    /** Replaces each secret by what a function makes of it and of the server that it is meant for. */
    private static ChangeLogDefinition each(ChangeLogDefinition definition, BinaryOperator<String> change) {
        String database = new ChangeLogSource(definition).capture().address();
        return definition.withSecrets((setting, key, secret) -> change.apply(
                secret,
                switch (setting) {
                    case URL ->
                        SecretReferences.audience(
                                Objects.requireNonNullElse(CustomProperties.driverKey(key), key), database);
                    case PROPERTIES -> SecretReferences.audience(key, kafka(definition));
                    default -> database;
                }));
    }

    private static String kafka(ChangeLogDefinition definition) {
        return SecretReferences.serversOf(KafkaKeys.options(definition)
                .settings(definition.name())
                .clients()
                .properties());
    }
}
