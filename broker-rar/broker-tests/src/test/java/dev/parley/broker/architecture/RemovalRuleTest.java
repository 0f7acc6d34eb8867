package dev.parley.broker.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.store.Changes;
import org.junit.jupiter.api.Test;

class RemovalRuleTest {

    @Test
    void messagesLeaveTheStoreOnlyThroughTheClassThatAsksForAReason() {
        var engine = new ClassFileImporter()
                .withImportOption(location -> !location.contains("-tests.jar"))
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("dev.parley.engine", "dev.parley.runtime", "dev.parley.tsql");

        noClasses()
                .that()
                .doNotBelongToAnyOf(Removals.class, Changes.class)
                .should()
                .callMethod(Changes.class, "taken")
                .orShould()
                .callMethod(Changes.class, "retained")
                .orShould()
                .callMethod(Changes.class, "removed")
                .orShould()
                .callMethod(Changes.class, "destroyed")
                .check(engine);
    }
}
