package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.security.Caller;
import dev.parley.testing.Allocation;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ten times the definitions cost at most 15 times as much. */
class DefinitionCostTest extends TestSession {
    private static final int FEW = 25;
    private static final String OBJECTS = """
            CREATE MESSAGE TYPE m#; CREATE CONTRACT c# (m# SENT BY ANY);
            CREATE QUEUE q#; CREATE SERVICE s# ON QUEUE q# (c#);
            CREATE BROKER PRIORITY p# FOR CONVERSATION SET (CONTRACT_NAME = c#, PRIORITY_LEVEL = 3);
            CREATE ROUTE r# WITH SERVICE_NAME = 's#', ADDRESS = 'LOCAL';
            GRANT SEND ON SERVICE::s# TO public;
            """;
    private static final String DROPS = """
            DROP ROUTE r#; DROP BROKER PRIORITY p#; DROP SERVICE s#; DROP QUEUE q#; DROP CONTRACT c#; DROP MESSAGE TYPE m#;
            """;

    @Test
    void applyingStoringAndExportingAreLinear() {
        assertLinear(OBJECTS, script -> {
            Definitions applied = apply(script, Definitions.BUILT_IN);
            Definitions stored = CatalogFormat.read(CatalogFormat.write(applied));
            assertThat(apply(script, stored)).isEqualTo(applied);
            assertThat(new CatalogExport(stored, 0).script()).contains("CREATE ROUTE");
        });
    }

    @Test
    void soIsAScriptThatDropsEachObjectBeforeItCreatesIt() {
        assertLinear(DROPS + OBJECTS, script -> apply(script, Definitions.BUILT_IN));
    }

    @Test
    void executeIsLinear() {
        assertLinear(
                OBJECTS + DROPS.replace("DROP MESSAGE TYPE m#;", "") + "CREATE QUEUE q#;",
                script -> ScriptSession.define(ScriptBroker.of(engine), Caller.OWNER, this, this, "s.sql", script));
    }

    @Test
    void soItIsWithAGuardBeforeEachStatement() {
        assertLinear(
                """
    IF OBJECT_ID('q#') IS NULL CREATE QUEUE q#;
    IF NOT EXISTS (SELECT * FROM sys.service_queues WHERE name = 'Q# ') THROW 50000, 'The queue is missing', 1;
    IF NOT EXISTS (SELECT * FROM sys.services WHERE name = 's#') CREATE SERVICE s# ON QUEUE q#;
    """,
                script -> ScriptSession.define(ScriptBroker.of(engine), Caller.OWNER, this, this, "s.sql", script));
    }

    @Test
    void aViewGivesTheSameRowWhenItIsAskedForByName() {
        run("""
    CREATE USER ann WITHOUT LOGIN; CREATE QUEUE one.a; CREATE QUEUE two.b; CREATE QUEUE three.x;
    CREATE XML SCHEMA COLLECTION four.x AS '<schema xmlns="http://www.w3.org/2001/XMLSchema"/>';
    CREATE QUEUE one.X WITH ACTIVATION (PROCEDURE_NAME = p, MAX_QUEUE_READERS = 1, EXECUTE AS 'ann');
    CREATE MESSAGE TYPE x AUTHORIZATION ann VALIDATION = VALID_XML WITH SCHEMA COLLECTION four.x;
    CREATE CONTRACT x (x SENT BY ANY); CREATE SERVICE x AUTHORIZATION ann ON QUEUE two.b (x);
    CREATE BROKER PRIORITY x FOR CONVERSATION SET (CONTRACT_NAME = x);
    CREATE EVENT NOTIFICATION x ON QUEUE two.b FOR QUEUE_ACTIVATION TO SERVICE 'x', 'current database';
    CREATE ROUTE x AUTHORIZATION ann WITH ADDRESS = 'LOCAL';
    CREATE REMOTE SERVICE BINDING x TO SERVICE 'x' WITH USER = ann""");

        for (String view : List.of(
                "objects",
                "sysobjects",
                "xml_schema_collections",
                "service_message_types",
                "service_contracts",
                "service_queues",
                "services",
                "conversation_priorities",
                "event_notifications",
                "routes",
                "remote_service_bindings")) {
            assertThat(run("SELECT * FROM sys." + view + " WHERE name = 'x'"))
                    .as(view)
                    .isNotEmpty()
                    .isEqualTo(run("SELECT * FROM sys." + view + " WHERE name + '' = 'x'"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "BEGIN TRANSACTION; %s COMMIT", "EXECUTE AS USER = 'ann'; %s REVERT"})
    void aScriptThatCreatesIsLinear(String around) {
        run("CREATE USER ann WITHOUT LOGIN; GRANT CONTROL TO ann");

        assertLinear(OBJECTS, script -> run(around.formatted(script)));

        assertThat(run("SELECT COUNT(*) FROM sys.conversation_priorities")).containsExactly(String.valueOf(12 * FEW));
    }

    @Test
    void aTransactionWhoseStatementsFailAndRollBackIsLinear() {
        assertLinear("""
                CREATE QUEUE q#; BEGIN TRY CREATE QUEUE q# END TRY BEGIN CATCH END CATCH;
                SAVE TRANSACTION t; DROP QUEUE q#; ROLLBACK TRANSACTION t;
                """, script -> run("BEGIN TRANSACTION; " + script + " COMMIT"));

        assertThat(run("SELECT COUNT(*) FROM sys.service_queues WHERE name LIKE 'q[0-9]%'"))
                .containsExactly(String.valueOf(12 * FEW));
    }

    @Test
    void theCreatesBeforeOneThatFailsAreStored() {
        fails(2714, "CREATE QUEUE a; CREATE QUEUE b; CREATE QUEUE a; CREATE QUEUE c");

        assertThat(engine.views().catalog().queues().stream().map(queue -> queue.name()))
                .contains("[dbo].[a]", "[dbo].[b]")
                .doesNotContain("[dbo].[c]");
    }

    @Test
    void aRefusedStatementLeavesNothingInItsTransaction() {
        run("""
                BEGIN TRANSACTION;
                CREATE QUEUE kept;
                BEGIN TRY CREATE SERVICE half AUTHORIZATION nobody ON QUEUE kept END TRY BEGIN CATCH END CATCH;
                COMMIT""");

        assertThat(
                        run(
                                "SELECT name FROM sys.services WHERE name = 'half' UNION SELECT name FROM sys.service_queues WHERE name = 'kept'"))
                .containsExactly("kept");
    }

    private static Definitions apply(String script, Definitions to) {
        return Scripts.apply(List.of(Scripts.parse("s.sql", script)), to);
    }

    /** The first round loads the classes. */
    private static void assertLinear(String template, Consumer<String> work) {
        work.accept(repeat(template, 0, FEW));
        long few = Allocation.of(() -> work.accept(repeat(template, FEW, FEW)));
        long many = Allocation.of(() -> work.accept(repeat(template, 2 * FEW, 10 * FEW)));

        assertThat(many).isLessThan(15 * few);
    }

    private static String repeat(String template, int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(number -> template.replace("#", String.valueOf(number)))
                .collect(Collectors.joining());
    }
}
