package dev.parley.broker.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.channels.FileChannel;
import org.junit.jupiter.api.Test;

class DependencyDirectionTest {

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.parley");

    @Test
    void dependenciesPointInward() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy("dev.parley", "dev.parley.admin")
                .layer("engine")
                .definedBy("dev.parley.engine..")
                .layer("sqlite")
                .definedBy("dev.parley.sqlite..")
                .layer("postgres")
                .definedBy("dev.parley.postgres..")
                .layer("tsql")
                .definedBy("dev.parley.tsql..")
                .layer("runtime")
                .definedBy("dev.parley.runtime..")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("engine")
                .mayOnlyAccessLayers("api")
                .whereLayer("sqlite")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("postgres")
                .mayOnlyAccessLayers("api", "engine")
                .whereLayer("tsql")
                .mayOnlyAccessLayers("api", "engine")
                .check(PRODUCT);
    }

    @Test
    void storesKnowOnlyThePort() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.parley.sqlite..", "dev.parley.postgres..", "dev.parley.engine.store")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.parley.engine", "dev.parley.engine.catalog")
                .check(PRODUCT);
    }

    @Test
    void theEngineKnowsNoDatabaseNetworkOrContainer() {
        noClasses()
                .that()
                .resideInAPackage("dev.parley.engine..")
                .should()
                // Only a FileChannel can sync the directory of the key file.
                .dependOnClassesThat(resideInAnyPackage(
                                "java.sql..", "javax.sql..", "java.net..", "java.nio.channels..", "jakarta..")
                        .and(not(type(FileChannel.class))))
                .check(PRODUCT);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage("dev.parley", "dev.parley.admin")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.parley", "dev.parley.admin", "java..", "javax..", "org.jspecify..")
                .check(PRODUCT);
    }
}
