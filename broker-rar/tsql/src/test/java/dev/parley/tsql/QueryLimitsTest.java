package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.CappedHeap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@CappedHeap
@Timeout(120)
class QueryLimitsTest extends TestSession {
    @Test
    void queriesRunOverMoreBodiesThanTheHeapHolds() {
        run(SERVICES + DIALOG + """
                DECLARE @n INT = 0, @rest VARBINARY(MAX) = CAST(SPACE(4194300) AS VARBINARY(MAX));
                WHILE @n < 70 BEGIN SEND ON CONVERSATION @h (CAST(@n AS BINARY(4)) + @rest); SET @n += 1 END""");
        String number = "CAST(CAST(message_body AS BINARY(4)) AS INT)";

        assertThat(run("SELECT TOP (1) " + number + " FROM Orders ORDER BY queuing_order DESC"))
                .containsExactly("69");
        assertThat(run("SELECT TOP (2) " + number + " FROM Orders ORDER BY message_body"))
                .containsExactly("0", "1");
        assertThat(run("SELECT " + number + " FROM (SELECT * FROM Orders) o WHERE " + number
                        + " > 0 ORDER BY queuing_order DESC"))
                .hasSize(69)
                .startsWith("69")
                .endsWith("1");
        assertThat(run("SELECT 1 WHERE 0x01 NOT IN (SELECT message_body FROM Orders)"))
                .containsExactly("1");
        assertThat(run("SELECT COUNT(*) FROM Orders WHERE message_sequence_number < 35 GROUP BY message_body"))
                .hasSize(35);
        assertThat(
                        run(
                                "SELECT SUM(" + number
                                        + ") FROM sys.conversation_endpoints e JOIN Orders o ON o.conversation_handle = e.conversation_handle"))
                .containsExactly("2415");
    }

    @Test
    void aStatementThatRunsOutOfMemorySaysSoAndCountsAgainstNoMessage() {
        run(SERVICES.replace(
                "CREATE QUEUE Orders", "CREATE QUEUE Orders WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)"));
        send("innocent");
        String tooMuch = "SELECT n FROM (VALUES " + "(1), ".repeat(9) + "(1)) v (n) ORDER BY SPACE(60000000)";

        assertThat(fails(701, "BEGIN TRANSACTION; " + tooMuch))
                .hasMessageContainingAll("ran out of memory", "-Xmx")
                .hasMessageNotContaining("disk");
        assertThat(run("""
                DECLARE @b VARBINARY(MAX);
                BEGIN TRY BEGIN TRANSACTION; RECEIVE @b = message_body FROM Orders; %s END TRY
                BEGIN CATCH PRINT ERROR_NUMBER(); IF @@TRANCOUNT > 0 ROLLBACK END CATCH""".formatted(tooMuch))).containsExactly("701");
        assertThat(engine.views().queue("Orders").stream())
                .singleElement()
                .satisfies(message -> assertThat(message.failures()).isZero());
    }
}
