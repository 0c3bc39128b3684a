package io.jetcdc.distribution;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rules for the main classes of every module. */
class ArchitectureTest {

    private static JavaClasses classes;

    @BeforeAll
    static void importAllModules() throws IOException {
        try (Stream<Path> folders =
                Files.find(Path.of(".."), 4, (path, attributes) -> path.endsWith("target/classes"))) {
            classes = new ClassFileImporter().importPaths(folders.toList());
        }
        assertThat(classes.stream().map(JavaClass::getPackageName))
                .contains(
                        "io.jetcdc", "io.jetcdc.mysql", "io.jetcdc.postgres", "io.jetcdc.yugabyte", "io.jetcdc.kafka");
    }

    /**
     * A public package holds two layers: interfaces and values, below the internals, and the factories and builders
     * that call the internals. So each of the latter counts as a package of its own.
     */
    @Test
    void packagesHaveNoCycle() {
        Set<String> entryPoints = classes.stream()
                .filter(type -> isApi(type.getPackageName()))
                .filter(type -> type.getDirectDependenciesFromSelf().stream()
                        .anyMatch(use -> isInternal(use.getTargetClass().getPackageName())))
                .map(ArchitectureTest::topLevelName)
                .collect(Collectors.toSet());
        SliceAssignment packages = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                String name = topLevelName(type);
                return SliceIdentifier.of(entryPoints.contains(name) ? name : type.getPackageName());
            }

            @Override
            public String getDescription() {
                return "packages";
            }
        };
        slices().assignedFrom(packages).should().beFreeOfCycles().check(classes);
    }

    @Test
    void membersAndClientsAreConfiguredInOnePlace() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Loopback.class)
                .should()
                .callConstructor(Config.class)
                .orShould()
                .callConstructor(ClientConfig.class)
                .check(classes);
    }

    @Test
    void databaseModulesUseOnlyTheModelTheSpiAndTheFactory() {
        noClasses()
                .that()
                .resideInAnyPackage("io.jetcdc.mysql..", "io.jetcdc.postgres..", "io.jetcdc.yugabyte..")
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("io.jetcdc.internal.*..", "io.jetcdc.debezium..", "io.debezium..")
                                .and(resideOutsideOfPackages("io.jetcdc.internal.model..", "io.jetcdc.internal.spi..")))
                .check(classes);
    }

    @Test
    void hazelcastsInternalsAreUsedInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.jetcdc.internal.runtime.hazelcast", "io.jetcdc.testkit..", "io.jetcdc.benchmarks..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.hazelcast..impl..", "com.hazelcast.internal..", "com.hazelcast.instance..")
                .check(classes);
    }

    @Test
    void noTwoClassesHaveOneName() {
        assertThat(classes.stream()
                        .filter(type -> type.isTopLevelClass() && isHandWritten(type))
                        .filter(type -> !type.getPackageName().matches("io\\.jetcdc\\.(benchmarks|examples).*"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    /** NullAway checks only the packages that ask for it. */
    @Test
    void everyHandWrittenPackageIsNullMarked() {
        assertThat(classes.stream()
                        .filter(ArchitectureTest::isHandWritten)
                        .filter(type -> !type.getPackage().isAnnotatedWith(NullMarked.class))
                        .map(JavaClass::getPackageName)
                        .distinct())
                .isEmpty();
    }

    private static boolean isHandWritten(JavaClass type) {
        String classFile = Path.of(type.getSource().orElseThrow().getUri()).toString();
        return Files.exists(
                Path.of(classFile.replace("/target/classes/", "/src/main/java/").replace(".class", ".java")));
    }

    private static boolean isApi(String packageName) {
        return packageName.matches("io\\.jetcdc(\\.(mysql|postgres|yugabyte|kafka|cache))?");
    }

    private static boolean isInternal(String packageName) {
        return packageName.startsWith("io.jetcdc.") && packageName.contains(".internal");
    }

    private static String topLevelName(JavaClass type) {
        return type.getName().replaceFirst("\\$.*", "");
    }
}
