package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversationTest extends TestSession {

    @BeforeEach
    void defineServices() {
        run(SERVICES);
    }

    @Test
    void aRequestGetsItsReplyAndBothSidesEnd() {
        assertThat(run("""
                DECLARE @h UNIQUEIDENTIFIER, @far UNIQUEIDENTIFIER, @from SYSNAME = 'Client', @type SYSNAME = 'DEFAULT', @body XML
                BEGIN DIALOG CONVERSATION @h FROM SERVICE @from TO SERVICE N'Server', 'current database' ON CONTRACT [DEFAULT]
                    WITH ENCRYPTION = ON, LIFETIME = 60
                SEND ON CONVERSATION @h MESSAGE TYPE @type (N'<ask/>')
                WAITFOR (RECEIVE TOP (1) @far = conversation_handle, @body = message_body FROM dbo.Orders), TIMEOUT 100
                SELECT @body, @@ROWCOUNT
                SEND ON CONVERSATION (@far) (42)
                END CONVERSATION @far
                RECEIVE CAST(message_body AS INT), validation FROM Web WHERE conversation_handle = @h
                END CONVERSATION @h
                SELECT COUNT(*) FROM sys.conversation_endpoints""")).containsExactly("<ask/>|1", "42|N", "NULL|E", "0");
    }

    @Test
    void selectAndReceiveHaveTheColumnsOfAQueue() {
        send("a");

        List<String> selected = run("SELECT * FROM Shop.dbo.Orders WITH (NOLOCK)");

        assertThat(run("RECEIVE * FROM Orders")).isEqualTo(selected);
        assertThat(selected.get(0))
                .matches(
                        "1\\|5\\|\\d+\\|[-0-9A-F]{36}\\|[-0-9A-F]{36}\\|0\\|Server\\|65539\\|DEFAULT\\|6\\|DEFAULT\\|14\\|N\\|0x61\\|2030-01-02 03:04:05.678");
        assertThat(String.join(" ", columns))
                .isEqualTo("status priority queuing_order conversation_group_id conversation_handle"
                        + " message_sequence_number service_name service_id service_contract_name service_contract_id message_type_name"
                        + " message_type_id validation message_body message_enqueue_time");
    }

    @Test
    void anOmittedOrEmptyBodyIsReceivedAsNull() {
        assertThat(run(DIALOG
                        + "SEND ON CONVERSATION @h SEND ON CONVERSATION @h ('') RECEIVE message_body FROM Orders"))
                .containsExactly("NULL", "NULL");
    }

    @Test
    void receiveFillsATableVariableOrKeepsTheLastRowInVariables() {
        send("a", "b", "c", "d");

        assertThat(run("""
                DECLARE @t TABLE (id INT IDENTITY, body VARCHAR(9)), @two INT = 2, @last VARCHAR(9)
                RECEIVE TOP (@two) message_body FROM Orders INTO @t
                SELECT * FROM @t
                RECEIVE @last = message_body FROM Orders
                SELECT @last, @@ROWCOUNT
                RECEIVE @last = message_body FROM Orders
                SELECT @last, @@ROWCOUNT""")).containsExactly("1|a", "2|b", "d|2", "d|0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "BEGIN TRAN"})
    void aReceiveWhoseProjectionFailsConsumesNothing(String start) {
        send("<a/>", "<b>");

        assertThat(run(start + """
                 DECLARE @t TABLE (body XML), @round INT = 0
                WHILE @round < 6 BEGIN
                    SET @round += 1
                    BEGIN TRY RECEIVE message_body FROM Orders INTO @t END TRY BEGIN CATCH END CATCH
                END
                IF @@TRANCOUNT > 0 COMMIT
                SELECT COUNT(*) FROM @t""")).containsExactly("0");
        assertThat(run("RECEIVE CAST(message_body AS VARCHAR) FROM Orders")).containsExactly("<a/>", "<b>");
    }

    @Test
    void theClassicPoisonLoopEndsAfterFiveRounds() {
        send("poison");

        fails(9617, """
                WHILE 1 = 1 BEGIN
                    BEGIN TRAN;
                    WAITFOR (RECEIVE TOP (1) message_sequence_number FROM Orders), TIMEOUT 1000;
                    ROLLBACK;
                END""");

        assertThat(shown()).containsExactly("0", "0", "0", "0", "0");
        assertThat(waitingIn("Orders")).containsExactly("poison");
    }

    @Test
    void aSavepointPutsMessagesBackAndCountsNothing() {
        send("a");

        assertThat(run("""
                BEGIN TRAN SAVE TRAN before
                RECEIVE 'got' FROM Orders
                SELECT COUNT(*) FROM Orders
                ROLLBACK TRAN before
                SELECT COUNT(*) FROM Orders
                COMMIT
                GO 6""")).hasSize(18).endsWith("got", "0", "1");
    }

    @Test
    void aTransactionSeesItsOwnDialogsInTheViews() {
        String look =
                "SELECT state FROM sys.conversation_endpoints WHERE conversation_handle = @h SELECT COUNT(*) FROM sys.conversation_groups ";

        assertThat(run("BEGIN TRAN " + DIALOG + look + "ROLLBACK " + look)).containsExactly("SO", "1", "0");
    }

    @Test
    void groupsAreRelatedLockedAndMoved() {
        assertThat(run(DIALOG + """
                DECLARE @b UNIQUEIDENTIFIER, @c UNIQUEIDENTIFIER, @g UNIQUEIDENTIFIER = NEWID()
                BEGIN DIALOG @b FROM SERVICE Client TO SERVICE 'Server' WITH RELATED_CONVERSATION_GROUP = @g
                BEGIN DIALOG @c FROM SERVICE Client TO SERVICE 'Server' WITH RELATED_CONVERSATION = @b
                MOVE CONVERSATION @h TO @g
                SELECT COUNT(*) FROM sys.conversation_endpoints WHERE conversation_group_id = @g
                SEND ON CONVERSATION (@h, @b) ('both')
                BEGIN TRAN
                WAITFOR (GET CONVERSATION GROUP @g FROM Orders)
                RECEIVE CAST(message_body AS VARCHAR) FROM Orders WHERE conversation_group_id = @g
                COMMIT
                GET CONVERSATION GROUP @g FROM Web
                SELECT @g, COUNT(*) FROM Orders""")).containsExactly("3", "both", "NULL|1");
    }

    @Test
    void aTimerHasFiredWhenADelayIsOver() {
        assertThat(run(DIALOG + """
                BEGIN CONVERSATION TIMER (@h) TIMEOUT = 90
                WAITFOR DELAY '00:01:29.5'
                SELECT COUNT(*) FROM Web
                WAITFOR DELAY '00:00:01'
                SELECT RIGHT(message_type_name, 11) FROM Web""")).containsExactly("0", "DialogTimer");
    }

    @Test
    void anErrorIsReadAsXml() {
        send("a");

        assertThat(run("""
                DECLARE @h UNIQUEIDENTIFIER = (SELECT conversation_handle FROM Orders), @x XML
                END CONVERSATION @h WITH ERROR = 7 DESCRIPTION = N'No <stock>'
                RECEIVE @x = message_body FROM Web
                SELECT @x.value('(//*:Code)[1]', 'int'), @x.value('(//*:Description)[1]', 'nvarchar(3000)')""")).containsExactly("7|No <stock>");
    }

    @Test
    void aCursorCleansUpEveryDialog() {
        send("a");
        send("b");

        assertThat(run("""
                DECLARE @h UNIQUEIDENTIFIER
                DECLARE c CURSOR LOCAL FAST_FORWARD FOR SELECT conversation_handle FROM sys.conversation_endpoints
                OPEN c
                FETCH NEXT FROM c INTO @h
                WHILE @@FETCH_STATUS = 0 BEGIN
                    END CONVERSATION @h WITH CLEANUP
                    FETCH NEXT FROM c INTO @h
                END
                CLOSE c DEALLOCATE c
                SELECT COUNT(*) FROM sys.conversation_endpoints""")).containsExactly("0");
    }

    @Test
    void groupStateCommitsWithItsTransaction() {
        assertThat(run(DIALOG + """
                DECLARE @g UNIQUEIDENTIFIER = (SELECT conversation_group_id FROM sys.conversation_groups)
                SET GROUP_STATE (@g) = 1
                BEGIN TRAN SET GROUP_STATE (@g) = 2 SELECT GET_GROUP_STATE(@g) ROLLBACK
                SELECT CAST(GET_GROUP_STATE(@g) AS INT)
                SET GROUP_STATE (@g) = NULL
                SELECT GET_GROUP_STATE(@g)""")).containsExactly("0x00000002", "1", "NULL");
    }

    @Test
    void aParkedGroupIsRetriedSkippedAndEnded() {
        run("ALTER QUEUE Orders WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)");
        send("a", "b", "c");
        String park = """
                BEGIN TRAN RECEIVE TOP (1) CAST(message_body AS VARCHAR) FROM Orders ROLLBACK
                DECLARE @g UNIQUEIDENTIFIER = (SELECT conversation_group_id FROM parley.parked_groups WHERE cause LIKE 'ROLLBACK at s.sql:1%')
                DECLARE @m UNIQUEIDENTIFIER = (SELECT message_id FROM parley.parked_groups)
                ALTER CONVERSATION GROUP @g\s""";

        assertThat(run(park + "RETRY")).containsExactly("a");
        assertThat(run(park + "SKIP MESSAGE @m")).containsExactly("a");
        assertThat(run(park + "END MESSAGE @m WITH ERROR = 1 DESCRIPTION = 'Bad'"))
                .containsExactly("b");
        assertThat(run("""
                DECLARE @id UNIQUEIDENTIFIER = (SELECT skipped_message_id FROM parley.skipped_messages WHERE message_sequence_number = 0)
                DROP SKIPPED MESSAGE @id
                SELECT message_body FROM parley.skipped_messages ORDER BY message_sequence_number""")).containsExactly("0x62", "0x63");
    }

    @Test
    void aWrongStatementHasServiceBrokersNumber() {
        String begin = "BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server' ";
        Map.ofEntries(
                        Map.entry("SEND ON CONVERSATION @h (NULL)", 8433),
                        Map.entry("SEND ON CONVERSATION @none", 8418),
                        Map.entry("SEND ON CONVERSATION @h MESSAGE TYPE Nothing", 8428),
                        Map.entry("SET @h = NEWID() SEND ON CONVERSATION @h", 8426),
                        Map.entry(begin + "WITH LIFETIME = NULL", 8406),
                        Map.entry(begin + "WITH LIFETIME = 0", 8411),
                        Map.entry(begin + "ON CONTRACT @none", 8417),
                        Map.entry("BEGIN DIALOG @h FROM SERVICE Client TO SERVICE @none", 8421),
                        Map.entry("END CONVERSATION @h WITH ERROR = NULL DESCRIPTION = 'x'", 8419),
                        Map.entry("END CONVERSATION @h WITH ERROR = 1", 8422),
                        Map.entry("MOVE CONVERSATION @h TO @none", 8420),
                        Map.entry("RECEIVE * FROM Web WHERE conversation_handle = @none", 8418),
                        Map.entry("RECEIVE * FROM Web WHERE conversation_group_id = @none", 8420),
                        Map.entry("RECEIVE * FROM Web WHERE priority = 5", 102),
                        Map.entry("RECEIVE * FROM Web WHERE conversation_handle = @h AND 1 = 1", 102),
                        Map.entry("RECEIVE * FROM Web, TIMEOUT 5", 102),
                        Map.entry("RECEIVE colour FROM Web", 207),
                        Map.entry("RECEIVE @h = conversation_handle, priority FROM Web", 8447),
                        Map.entry("DECLARE @t TABLE (a INT) RECEIVE @h = conversation_handle FROM Web INTO @t", 8450),
                        Map.entry("DECLARE @t TABLE (a INT) RECEIVE * FROM Web INTO @t", 213))
                .forEach((statement, number) -> fails(number, DIALOG + "DECLARE @none UNIQUEIDENTIFIER; " + statement));
    }
}
