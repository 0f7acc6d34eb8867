package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicSqlTest extends TestSession {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXEC ('CREATE QUEUE q')",
                "DECLARE @a NVARCHAR(9) = 'CREATE ', @b VARCHAR(9) = 'QUEUE' EXECUTE (@a + @b + N' q')",
                "EXEC sp_executesql N'CREATE QUEUE q'",
                "sp_executesql N'CREATE QUEUE q'",
                "DECLARE @a NVARCHAR(MAX) = 'CREATE QUEUE ' + QUOTENAME('q') EXEC [Shop].[dbo].[sp_executesql] @statement = @a",
                "EXEC ('EXEC (''CREATE QUEUE q'') RETURN DROP QUEUE q')",
                "DECLARE @none NVARCHAR(9) EXEC (@none) CREATE QUEUE q"
            })
    void aStringRunsAsABatch(String statement) {
        assertThat(run(statement + " SELECT name FROM sys.service_queues WHERE is_ms_shipped = 0"))
                .containsExactly("q");
    }

    @Test
    void parametersGoInAndOutAndOtherVariablesStayOutside() {
        run(SERVICES);

        assertThat(run(DIALOG + """
        DECLARE @n INT = 40
        EXEC sp_executesql N'SEND ON CONVERSATION @on (@body); SET @sum += 2; SELECT 1 UNION SELECT 2',
            N'@on UNIQUEIDENTIFIER, @body AS NVARCHAR(9), @sum INT OUTPUT', @h, @sum = @n OUTPUT, @body = N'Łódź'
        SELECT @@ROWCOUNT, @n
        RECEIVE CAST(message_body AS NVARCHAR(9)) FROM Orders""")).containsExactly("1", "2", "2|42", "Łódź");
        fails(137, "DECLARE @n INT EXEC ('PRINT @n')");
        fails(8178, "EXEC sp_executesql N'PRINT @n', N'@n INT'");
        fails(8178, "EXEC sp_executesql N'PRINT @n', N'@n INT', @m = 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@stmt = N'PRINT @n', @params = N'@n INT', @n = 7",
                "@params = N'@n INT', @stmt = N'PRINT @n', @n = 7",
                "@n = 7, @Statement = N'PRINT @n', @Parameters = N'@n INT'",
                "N'PRINT @n', @n = 7, @params = N'@n INT'",
                "N'PRINT @stmt', N'@stmt INT', @stmt = 7",
                "@query = N'PRINT @n', @declarations = N'@n INT', @n = 7"
            })
    void theTextAndItsDeclarationsMayBeNamed(String arguments) {
        assertThat(run("EXEC sp_executesql " + arguments)).containsExactly("7");
    }

    @Test
    void anErrorInNestedStringsNamesTheScriptsStatementOnce() {
        assertThat(fails(102, "PRINT 1\nEXEC ('EXEC (''PRINT 2\n\nCREATE QUEUE'')')"))
                .hasMessageStartingWith("s.sql:2 (dynamic SQL):3:");
    }

    @Test
    void itsDatabaseAndItsOptionsEndWithIt() {
        assertThat(run("""
        USE Front
        EXEC ('USE Back SET XACT_ABORT ON PRINT DB_NAME() CREATE MESSAGE TYPE t')
        PRINT DB_NAME() CREATE MESSAGE TYPE t
        BEGIN TRAN BEGIN TRY PRINT 1 / 0 END TRY BEGIN CATCH PRINT XACT_STATE() END CATCH COMMIT""")).containsExactly("Back", "Front", "1");
    }

    @Test
    void itRollsBackWithTheTransactionAndHasTheRightsOfTheSession() {
        assertThat(run("BEGIN TRAN EXEC ('CREATE QUEUE q') ROLLBACK SELECT OBJECT_ID('q')"))
                .containsExactly("NULL");
        fails(229, "CREATE USER u WITHOUT LOGIN EXECUTE AS USER = 'u' EXEC ('CREATE QUEUE q')");
        fails(40100, "EXEC ('REVERT CREATE QUEUE q')");
    }

    @Test
    void anErrorNamesTheStatementAndTheLineInItsString() {
        assertThat(fails(102, "PRINT 1\nEXEC ('PRINT 2\nCREATE QUEUE')"))
                .hasMessageStartingWith("s.sql:2 (dynamic SQL):2:");
        assertThat(shown()).containsExactly("1");
        fails(
                191,
                "DECLARE @s NVARCHAR(99) = 'EXEC sp_executesql @s, N''@s NVARCHAR(99)'', @s' EXEC sp_executesql @s, N'@s NVARCHAR(99)', @s");
        fails(8402, "EXEC ('CREATE QUEUE [Łódź]')");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXEC ('RECEIVE * FROM Orders') EXEC Work",
                "EXEC ('IF 1 = 1 WAITFOR (RECEIVE * FROM Orders)') EXEC Work",
                "BEGIN TRAN; RECEIVE * FROM Orders; EXEC ('COMMIT') EXEC Work",
                "BEGIN TRAN; RECEIVE * FROM Orders; COMMIT EXEC ('EXEC Work')",
                "EXEC ('DROP SERVICE Server') AS USER = 'u'",
                "EXEC ('DROP SERVICE Server') AT Elsewhere",
                "EXEC Elsewhere.Shop.sys.sp_executesql N'DROP SERVICE Server'"
            })
    void whatCouldLoseAMessageIsRefused(String batch) {
        run(SERVICES);
        send("kept");

        fails(40100, batch);

        assertThat(waitingIn("Orders")).containsExactly("kept");
    }
}
