package dev.parley.jms;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class DependencyDirectionTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.parley.jms");

    @Test
    void theProviderKnowsNoStoreAndNoContainer() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.parley.sqlite..",
                        "dev.parley.postgres..",
                        "dev.parley.tsql..",
                        "java.sql..",
                        "jakarta.resource..",
                        "jakarta.transaction..")
                .check(PRODUCT);
    }

    @Test
    void messagesAndRoutingKnowNoSession() {
        noClasses()
                .that()
                .resideInAnyPackage("..selector", "..message", "..destination", "..routing", "..support")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..jms.client", "..jms.simplified", "..jms.provider")
                .check(PRODUCT);
    }
}
