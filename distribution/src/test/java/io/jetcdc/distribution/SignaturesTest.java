package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The public signatures are those of {@code public-api.txt}, from which a released line must never go. */
class SignaturesTest {
    private static List<String> signatures;

    @BeforeAll
    static void listSignatures() throws IOException {
        List<Path> published = Installation.files(Path.of("..")).stream()
                .filter(module -> module.getFileName().toString().matches("cdc-(?!testkit|cli).*"))
                .map(module -> module.resolve("target/classes"))
                .toList();
        signatures = new ClassFileImporter()
                .importPaths(published).stream()
                        .filter(type -> !type.getPackageName().contains(".internal"))
                        .map(JavaClass::reflect)
                        .filter(type -> isVisible(type.getModifiers()))
                        .flatMap(SignaturesTest::signaturesOf)
                        .map(line -> line.replaceAll("\\bjava\\.lang\\.", ""))
                        .sorted()
                        .toList();
        Files.write(Path.of("target/public-api.txt"), signatures);
    }

    @Test
    void noneIsLostAndNoneIsAddedByAccident() throws IOException {
        assertThat(signatures)
                .as("after an intended addition, copy target/public-api.txt to src/test/resources")
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of("src/test/resources/public-api.txt")));
    }

    @Test
    void onlyTheConstructorsForOtherDatabasesNameAnInternalType() {
        assertThat(signatures)
                .filteredOn(line -> line.contains(".internal."))
                .hasSize(2)
                .allMatch(line -> line.matches("io\\.jetcdc\\.(Cdc|Sql)SourceBuilder: protected .*"));
    }

    private static Stream<String> signaturesOf(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class))
                .map(Type::getTypeName)
                .map(parent -> "is a " + parent);
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .map(member -> describe(member).replace(type.getName() + ".", ""));
        return Stream.of(Stream.of(Modifier.toString(type.getModifiers())), supertypes, members)
                .flatMap(lines -> lines)
                .map(line -> type.getName() + ": " + line);
    }

    private static String describe(Member member) {
        if (member instanceof Method method) {
            return method.toGenericString();
        }
        return member instanceof Field field ? field.toGenericString() : ((Constructor<?>) member).toGenericString();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
