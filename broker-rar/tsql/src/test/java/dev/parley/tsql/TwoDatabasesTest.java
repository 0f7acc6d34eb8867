package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.syntax.ScriptError;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts that were written for several databases, applied to one broker. */
class TwoDatabasesTest {

    private static final String FRONT = "USE Front\nCREATE QUEUE Work WITH ACTIVATION (MAX_QUEUE_READERS = 1)\n";
    private static final String BACK = "USE Back\nCREATE QUEUE Work\n";

    private Definitions definitions = Definitions.BUILT_IN;

    @ParameterizedTest
    @ValueSource(
            strings = {
                BACK,
                "USE Back\nCREATE QUEUE dbo.WORK WITH ACTIVATION (MAX_QUEUE_READERS = 2)",
                "USE Back IF OBJECT_ID('Work') IS NOT NULL DROP QUEUE Work\nCREATE QUEUE Work",
                "USE Back\nALTER QUEUE Work WITH STATUS = OFF",
                "GO\nCREATE QUEUE Back.dbo.Work",
                "GO\nCREATE QUEUE [Back]..Work"
            })
    void twoQueuesOfOneNameAreRefusedAndBothAreNamed(String second) {
        String written = second.contains("WORK") ? "WORK" : "Work";

        assertThatThrownBy(() -> apply("s.sql", FRONT + second))
                .isInstanceOfSatisfying(
                        ScriptError.class, e -> assertThat(e.errorNumber()).isEqualTo(40101))
                .hasMessageStartingWith("s.sql:4:1: [Back].[dbo].[" + written + "], here, and [Front].[dbo].[" + written
                        + "], at s.sql:2:1,");
    }

    @Test
    void soAreTheyIfTheFirstDatabaseHasNoName() {
        assertThatThrownBy(() -> apply("s.sql", "CREATE QUEUE Work\n" + BACK))
                .hasMessageContainingAll("s.sql:3:1: [Back].[dbo].[Work]", "at s.sql:1:1");
    }

    @Test
    void soAreTheyInTwoFilesWhetherAppliedTogetherOrInTurn() {
        assertThatThrownBy(() -> Scripts.apply(
                        List.of(Scripts.parse("a.sql", FRONT), Scripts.parse("b.sql", BACK)), definitions))
                .hasMessageContainingAll("b.sql:2:1: [Back]", "[Front].[dbo].[Work], at a.sql:2:1");

        apply("a.sql", FRONT);

        assertThatThrownBy(() -> apply("b.sql", BACK))
                .hasMessageContainingAll(
                        "b.sql:2:1: [Back]", "[Front].[dbo].[Work], of a script that was applied earlier");
    }

    @Test
    void aScriptMayRenameItsDatabaseAndOthersMayShareItsQueue() {
        apply("a.sql", FRONT);
        apply("a.sql", FRONT.replace("Front", "Back"));
        apply("b.sql", BACK.replace("Back", "BACK"));

        assertThat(apply("c.sql", "ALTER QUEUE Work WITH RETENTION = ON")).contains("RETENTION = ON");
    }

    @Test
    void aServiceIsNotMovedToAnotherDatabasesQueue() {
        apply("a.sql", "USE Front CREATE QUEUE a CREATE SERVICE s ON QUEUE a");

        assertThatThrownBy(() -> apply("b.sql", "USE Back CREATE QUEUE b CREATE SERVICE s ON QUEUE b"))
                .hasMessageContainingAll("[Back].[s]", "[Front].[s]");
    }

    @Test
    void typesAndContractsAreSharedOnlyIfTheyAreAlike() {
        String types = " CREATE MESSAGE TYPE t%s CREATE CONTRACT c (t SENT BY ANY)\n";
        String front = "USE Front" + types.formatted("");

        assertThatThrownBy(() -> apply("s.sql", front + "USE Back" + types.formatted(" VALIDATION = EMPTY")))
                .hasMessageContainingAll("[Back].[t]", "[Front].[t]");
        assertThat(apply("s.sql", front + "USE Back" + types.formatted(" VALIDATION = NONE")))
                .containsOnlyOnce("CREATE MESSAGE TYPE")
                .containsOnlyOnce("CREATE CONTRACT");
    }

    private String apply(String file, String script) {
        definitions = Scripts.apply(List.of(Scripts.parse(file, script)), definitions);
        return new CatalogExport(definitions, 0).script();
    }
}
