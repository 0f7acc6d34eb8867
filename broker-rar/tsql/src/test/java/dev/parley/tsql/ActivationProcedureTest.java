package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A session runs the activation procedures that it has created. */
@Timeout(60)
class ActivationProcedureTest extends TestSession {
    private static final String VARIABLES = "DECLARE @h UNIQUEIDENTIFIER, @b VARCHAR(20);\n";
    private static final String RECEIVE = "RECEIVE TOP (1) @h = conversation_handle, @b = message_body FROM Orders";
    private static final String TAKE = "BEGIN TRANSACTION; " + RECEIVE + "; ";
    private static final String ECHO = "SEND ON CONVERSATION @h (@b); ";
    private static final String ONE = TAKE + "IF @h IS NOT NULL " + ECHO + "COMMIT;";
    private static final String LOOP = "SET NOCOUNT ON; WHILE 1 = 1 BEGIN BEGIN TRANSACTION; WAITFOR (" + RECEIVE
            + "), TIMEOUT 5000; IF @@ROWCOUNT = 0 BEGIN ROLLBACK; BREAK; END; " + ECHO + "COMMIT; END";

    @BeforeEach
    void define() {
        run(SERVICES + """
                ALTER QUEUE Orders WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Echo, MAX_QUEUE_READERS = 1, EXECUTE AS SELF),
                    POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)""");
        notices.clear();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ONE,
                LOOP,
                "WHILE 1 = 1 BEGIN BEGIN TRANSACTION; WAITFOR (" + RECEIVE + "); " + ECHO + "COMMIT; END",
                "WHILE 1 = 1 BEGIN SET @h = NULL; " + ONE + " END"
            })
    void answersAfterTheBatchAndNeverWaits(String body) {
        Instant start = session.now();
        create(body);
        send("a", "b", "c");

        assertThat(waitingIn("Web")).containsExactly("a", "b", "c");
        assertThat(session.now()).isEqualTo(start);
        assertThat(notices).singleElement().asString().contains("only as long as this session", "bean replaces it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"WAITFOR (%s), TIMEOUT 1", "WAITFOR DELAY '00:00:01'; %s"})
    void answersWhileTheBatchWaitsInATransaction(String wait) {
        create(LOOP);

        assertThat(run(DIALOG + "SEND ON CONVERSATION @h ('a'); BEGIN TRANSACTION; "
                        + wait.formatted("RECEIVE CAST(message_body AS VARCHAR(9)) FROM Web") + "; COMMIT"))
                .containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                TAKE + "PRINT 1 / 0; COMMIT | Msg 8134",
                TAKE + "ROLLBACK | rolled back a RECEIVE",
                "WHILE 1 = 1 BEGIN TRY " + TAKE
                        + "PRINT 1 / 0; COMMIT END TRY BEGIN CATCH ROLLBACK END CATCH | Msg 8134",
                TAKE + ECHO + "| left the transaction",
                RECEIVE + "; PRINT 1 / 0 | outside a transaction"
            })
    void aFailureIsReportedOnceAndCountsAgainstNoMessage(String body, String reason) {
        create(body);
        send("a");
        send("b");

        assertThat(notices).hasSize(2).last().asString().contains("[Echo] of queue [dbo].[Orders] has failed", reason);
        assertThat(waitingIn("Orders")).containsExactly("a", "b");
        assertThat(orders().enabled()).isTrue();

        run("ALTER PROCEDURE Echo AS " + VARIABLES + ONE);
        assertThat(waitingIn("Web")).containsExactly("a", "b");
    }

    @Test
    void oneThatNeverRunsOutOfMessagesGivesTheThreadBack() {
        create("WHILE 1 = 1 BEGIN BEGIN TRANSACTION; SAVE TRANSACTION s; " + RECEIVE
                + "; IF @@ROWCOUNT > 0 PRINT @b; ROLLBACK TRANSACTION s; COMMIT; END");

        assertThat(run(DIALOG + "SEND ON CONVERSATION @h ('a')")).hasSize(1000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP PROC IF EXISTS Other, dbo.ECHO",
                "IF EXISTS (SELECT * FROM sys.objects WHERE name = N'Echo') DROP PROCEDURE Echo",
                "IF EXISTS (SELECT * FROM sys.procedures WHERE name = 'Echo') DROP PROCEDURE Echo",
                "IF EXISTS (SELECT * FROM sysobjects WHERE type = 'P' AND OBJECTPROPERTY(id, 'IsProcedure') = 1) DROP PROC Echo",
                "IF OBJECT_ID('dbo.Echo', 'P') IS NOT NULL DROP PROCEDURE Echo",
                "ALTER PROCEDURE Echo @n INT = 1 AS " + VARIABLES + ONE,
                "ALTER PROCEDURE Echo AS " + VARIABLES + TAKE + "INSERT dbo.Log VALUES (@b); COMMIT",
                "ALTER PROCEDURE Echo AS " + VARIABLES + TAKE + "SELECT * FROM dbo.Log; COMMIT",
                "ALTER PROCEDURE Echo AS " + VARIABLES + TAKE + "DROP TABLE dbo.Log; COMMIT",
                "ALTER PROCEDURE Echo AS " + VARIABLES + TAKE + "EXEC ('PRINT 1'); COMMIT",
                "CREATE USER u WITHOUT LOGIN; EXECUTE AS USER = 'u'\nGO\nALTER PROC Echo AS " + VARIABLES + ONE
                        + "\nGO\nREVERT",
                "ALTER QUEUE Orders WITH ACTIVATION (STATUS = OFF)",
                "ALTER QUEUE Orders WITH ACTIVATION (MAX_QUEUE_READERS = 0)",
                "ALTER QUEUE Orders WITH ACTIVATION (PROCEDURE_NAME = other.Echo)"
            })
    void doesNotRunAfter(String script) {
        create(ONE);
        run(script);
        send("a");

        assertThat(waitingIn("Orders")).containsExactly("a");
        assertThat(notices).noneMatch(notice -> notice.contains("has failed"));
    }

    @Test
    void runsAsTheUserOfTheQueue() {
        run("CREATE USER Clerk WITHOUT LOGIN; ALTER QUEUE Orders WITH ACTIVATION (EXECUTE AS 'Clerk')");
        create(ONE);
        send("a");
        assertThat(notices).last().asString().contains("has failed", "Clerk", "RECEIVE");

        run("GRANT RECEIVE ON Orders TO Clerk");
        create(ONE);
        assertThat(waitingIn("Web")).containsExactly("a");
    }

    @Test
    @SuppressWarnings("try") // The registration only has to be open.
    void leavesAQueueToItsListener() {
        run(
                "ALTER QUEUE Web WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Echo, MAX_QUEUE_READERS = 1, EXECUTE AS SELF)");
        create(ONE);
        try (QueueMonitors.Registration listener = engine.monitors().listening(orders().id())) {
            send("a");
            assertThat(notices).last().asString().contains("another reader");

            // Now the other queue starts the procedure.
            run(
                    "DECLARE @h UNIQUEIDENTIFIER = (SELECT conversation_handle FROM Orders); SEND ON CONVERSATION @h ('b')");
            assertThat(waitingIn("Orders")).containsExactly("a");
        }
    }

    @Test
    void leavesAQueueToItsJmsConsumer() {
        create(ONE);
        engine.transactions()
                .runAlone(statements -> statements.take(ReceiveSource.ofQueue(orders(), MessageFilter.ALL)));
        send("a");
        assertThat(waitingIn("Orders")).containsExactly("a");

        pause(Duration.ofMinutes(1));
        run("PRINT 1");
        assertThat(waitingIn("Web")).containsExactly("a");
    }

    @Test
    void aScriptThatOnlyDefinesConsumesNothing() {
        send("a");
        reopen();
        create(ONE);
        run("WAITFOR DELAY '00:00:01'");

        assertThat(waitingIn("Orders")).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ONE,
                LOOP,
                "DECLARE @g UNIQUEIDENTIFIER; BEGIN TRANSACTION; GET CONVERSATION GROUP @g FROM Orders; IF @g IS NOT NULL "
                        + RECEIVE + " WHERE conversation_group_id = @g; IF @h IS NOT NULL " + ECHO + "COMMIT"
            })
    void takesOnlyTheMessagesOfItsSessionsDialogs(String body) {
        sendAsApplication("earlier");
        create(body);
        send("a");
        sendAsApplication("meanwhile");
        send("b");

        assertThat(waitingIn("Orders")).containsExactly("earlier", "meanwhile");
        assertThat(waitingIn("Web")).containsExactly("a", "b");
        assertThat(notices).noneMatch(notice -> notice.contains("has failed"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RECEIVE * FROM Orders WHERE conversation_handle = @h",
                "RECEIVE * FROM Orders WHERE conversation_group_id = @g",
                "END CONVERSATION @h",
                "END CONVERSATION @h WITH CLEANUP",
                "SEND ON CONVERSATION @h ('wrong')",
                "MOVE CONVERSATION @h TO @other",
                "BEGIN CONVERSATION TIMER (@h) TIMEOUT = 0"
            })
    void leavesAnApplicationsDialogAloneEvenIfItNamesIt(String statement) {
        sendAsApplication("real");
        String state =
                "SELECT conversation_group_id, state, send_sequence, dialog_timer FROM sys.conversation_endpoints WHERE conversation_handle = '"
                        + run("SELECT conversation_handle FROM Orders").get(0) + "'";
        List<String> before = run(state);
        create("DECLARE @g UNIQUEIDENTIFIER, @other UNIQUEIDENTIFIER = NEWID(); " + TAKE
                + "SELECT @h = conversation_handle, @g = conversation_group_id FROM Orders WHERE message_body = CAST('real' AS VARBINARY(9)); "
                + statement + "; COMMIT");
        send("a");

        assertThat(waitingIn("Orders")).contains("real");
        assertThat(run(state)).isEqualTo(before);
    }

    @Test
    void takesItsOwnPartOfAGroupInOrderOfPriority() {
        run("""
                CREATE SERVICE Urgent ON QUEUE Web
                CREATE BROKER PRIORITY p FOR CONVERSATION SET (REMOTE_SERVICE_NAME = 'Urgent', PRIORITY_LEVEL = 9)""");
        sendAsApplication("real");
        send("a", "b");
        run(DIALOG.replace("Client", "Urgent") + "SEND ON CONVERSATION @h ('urgent')");
        run("DECLARE @g UNIQUEIDENTIFIER = NEWID();"
                + run("SELECT DISTINCT conversation_handle FROM Orders").stream()
                        .map(handle -> "MOVE CONVERSATION '" + handle + "' TO @g;")
                        .collect(Collectors.joining()));

        assertThat(
                        run(
                                "CREATE PROC Echo AS BEGIN TRANSACTION; RECEIVE CAST(message_body AS VARCHAR(9)) FROM Orders; PRINT @@ROWCOUNT; COMMIT"))
                .containsExactly("urgent", "a", "b", "3");
        assertThat(waitingIn("Orders")).containsExactly("real");
    }

    @Test
    void servesTheDialogsThatItBeginsItself() {
        create(TAKE + "IF @b = 'a' BEGIN BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server'; "
                + "SEND ON CONVERSATION @h ('b') END ELSE " + ECHO + "COMMIT");
        send("a");

        assertThat(waitingIn("Web")).containsExactly("b");
    }

    @Test
    void passesOverAGroupThatItsScriptHolds() {
        send("held", "behind");
        send("free");
        run(
                "BEGIN TRANSACTION; RECEIVE TOP (1) * FROM Orders; COMMIT; ALTER QUEUE Orders WITH ACTIVATION (STATUS = OFF)");
        create(LOOP);

        assertThat(run("""
                        ALTER QUEUE Orders WITH ACTIVATION (STATUS = ON);
                        DECLARE @g UNIQUEIDENTIFIER;
                        BEGIN TRANSACTION; GET CONVERSATION GROUP @g FROM Orders;
                        WAITFOR (RECEIVE CAST(message_body AS VARCHAR(9)) FROM Web), TIMEOUT 1; COMMIT""")).containsExactly("free");
        assertThat(waitingIn("Web")).containsExactly("behind");
    }

    @Test
    void aWaitInVainSaysThatTheMessagesAreNotTheSessions() {
        sendAsApplication("real");
        create(ONE);
        run("WAITFOR (RECEIVE * FROM Web), TIMEOUT 1");

        assertThat(waitingIn("Orders")).containsExactly("real");
        assertThat(notices)
                .last()
                .asString()
                .contains("[Orders]", "only the messages of dialogs that this session began");
    }

    @Test
    void aMissingProcedureIsReportedOnce() {
        String script =
                "CREATE QUEUE q WITH ACTIVATION (PROCEDURE_NAME = Work) ALTER QUEUE q WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Work)";
        run(script);

        assertThat(notices).singleElement().asString().contains("never runs");
        assertThat(Scripts.parse("s.sql", script).toPort()).hasSize(1);
    }

    @Test
    void onlyTheSessionThatCreatedItHasIt() {
        create(ONE);
        reopen();
        ScriptSession.define(
                ScriptBroker.of(engine), Caller.OWNER, this, this, "s.sql", "CREATE PROC Echo AS " + VARIABLES + ONE);
        assertThat(notices).last().asString().contains("Skipped");
        send("a");
        run("WAITFOR (RECEIVE * FROM Web), TIMEOUT 1");

        assertThat(notices).last().asString().contains("this session does not have it");
    }

    @Test
    void aStartUpScriptSkipsIt() {
        session.unattended();
        create(ONE);
        send("a");

        assertThat(waitingIn("Orders")).containsExactly("a");
    }

    private void create(String body) {
        run("CREATE PROCEDURE Echo AS " + VARIABLES + body);
    }

    private void sendAsApplication(String body) {
        ScriptSession script = session;
        try (ScriptSession application = ScriptSession.open(ScriptBroker.of(engine), this, this)) {
            session = application;
            send(body);
        } finally {
            session = script;
        }
    }

    private void reopen() {
        session.close();
        session = ScriptSession.open(ScriptBroker.of(engine), this, this);
    }

    private Queue orders() {
        return engine.catalogs().current().queue(QualifiedName.parse("Orders"));
    }
}
