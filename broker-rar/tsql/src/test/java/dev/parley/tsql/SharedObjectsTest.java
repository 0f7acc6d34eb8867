package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts for two databases that both create a type and a contract. Each runs in a session of its own. */
class SharedObjectsTest extends TestSession {
    private static final String TERMS = """
        CREATE XML SCHEMA COLLECTION x AS '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"/></schema>'
        CREATE MESSAGE TYPE t VALIDATION = VALID_XML WITH SCHEMA COLLECTION x
        CREATE CONTRACT c (t SENT BY ANY)
        """;
    private static final String DROPS = "DROP CONTRACT c DROP MESSAGE TYPE t DROP XML SCHEMA COLLECTION x ";
    private static final String COUNT = """
        SELECT COUNT(*) FROM (SELECT name FROM sys.service_contracts UNION ALL SELECT name FROM sys.service_message_types
            UNION ALL SELECT name FROM sys.xml_schema_collections) n WHERE name IN ('x', 't', 'c')""";

    @ParameterizedTest
    @ValueSource(strings = {"USE Back ", ""})
    void anObjectLastsUntilItsLastDatabaseDropsIt(String first) {
        alone(first + TERMS);
        alone("USE Front " + TERMS + "CREATE QUEUE q CREATE SERVICE s ON QUEUE q (c)");
        assertThat(notices)
                .anyMatch(notice -> notice.endsWith("has the same [c], and the two databases now share it."));

        assertThat(alone("USE BACK " + DROPS + COUNT)).containsExactly("3");
        assertThat(notices).anyMatch(notice -> notice.contains("[c] stays, since database [Front] has it too."));
        assertThat(alone("USE Back " + DROPS + COUNT)).containsExactly("3");

        assertThat(alone("USE Front DROP SERVICE s " + DROPS + COUNT)).containsExactly("0");
        assertThat(engine.catalogs().latest().definitions().declared()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE MESSAGE TYPE t",
                "CREATE CONTRACT c (t SENT BY INITIATOR)",
                "CREATE XML SCHEMA COLLECTION x AS '<schema xmlns=\"http://www.w3.org/2001/XMLSchema\"/>'",
                "DROP MESSAGE TYPE t CREATE MESSAGE TYPE t"
            })
    void aSecondDefinitionThatDiffersIsRefused(String second) {
        alone("USE Back " + TERMS);

        assertThat(fails(40101, "USE Front " + second)).hasMessageContainingAll("[Front].", "database [Back]");
    }

    @Test
    void oneDatabaseCannotCreateAnObjectTwice() {
        alone("USE Back " + TERMS);

        fails(2714, TERMS);
        fails(2714, "USE Front CREATE MESSAGE TYPE [DEFAULT]");
        fails(2714, "USE back " + TERMS);
    }

    @Test
    void aGuardedCreateSharesTheObjectThatItFinds() {
        String guarded =
                "IF NOT EXISTS (SELECT * FROM sys.service_message_types WHERE name = 't') CREATE MESSAGE TYPE t";
        alone("USE Back " + guarded);
        alone("USE Front " + guarded);

        assertThat(alone("USE Back DROP MESSAGE TYPE t " + COUNT)).containsExactly("1");
        assertThat(alone("USE Front DROP MESSAGE TYPE t " + COUNT)).containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF NOT EXISTS (SELECT * FROM sys.service_message_types WHERE name = 't') CREATE MESSAGE TYPE t",
                "IF NOT EXISTS (SELECT * FROM sys.service_contracts WHERE name = 'c') CREATE CONTRACT c (t SENT BY INITIATOR)",
                "IF NOT EXISTS (SELECT * FROM sys.service_contracts WHERE name = 'c') CREATE CONTRACT c (gone SENT BY ANY)",
                "BEGIN TRAN; RECEIVE * FROM q; IF NOT EXISTS (SELECT * FROM sys.service_contracts WHERE name = 'c') CREATE CONTRACT c (t SENT BY ANY); COMMIT",
                "EXECUTE AS USER = 'u' IF EXISTS (SELECT * FROM sys.service_contracts WHERE name = 'x') CREATE CONTRACT c (t SENT BY ANY) REVERT"
            })
    void aCreateThatItsGuardSkipsNeverStopsTheScript(String second) {
        alone("USE Back " + TERMS + "CREATE QUEUE q CREATE USER u WITHOUT LOGIN");
        long version = engine.catalogs().latest().version();

        assertThat(alone("USE Front " + second + " PRINT 'end'")).containsExactly("end");
        assertThat(notices).last().asString().contains("Skipped CREATE", "does not share");
        assertThat(engine.catalogs().latest().version()).isEqualTo(version);
    }

    @Test
    void anAlterSaysWhomElseItConcernsAndADropWithNoUseIsForAll() {
        alone("USE Back " + TERMS + "USE Front " + TERMS + "ALTER MESSAGE TYPE t VALIDATION = NONE");

        assertThat(notices).last().asString().contains("This also changes [t] for database [Back]");
        assertThat(alone(DROPS + COUNT)).containsExactly("0");
    }

    @Test
    void sharingRollsBackAndNeedsTheRightToCreate() {
        alone("USE Back " + TERMS + "CREATE USER u WITHOUT LOGIN");
        fails(229, "USE Front EXECUTE AS USER = 'u' " + TERMS);

        assertThat(alone("USE Front BEGIN TRAN SAVE TRAN p " + TERMS + "ROLLBACK TRAN p CREATE QUEUE q COMMIT USE Back "
                        + DROPS + COUNT))
                .containsExactly("0");
    }

    private List<String> alone(String script) {
        reopen();
        List<String> lines = run(script);
        reopen();
        return lines;
    }

    private void reopen() {
        session.close();
        session = ScriptSession.open(ScriptBroker.of(engine), this, this);
    }
}
