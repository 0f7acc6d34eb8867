package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.definition.Export;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script that is applied makes of IF, WHILE and the statements that end a batch. */
class GuardTest {

    private static final String USER = "CREATE USER tester WITHOUT LOGIN\n";
    private static final String GRANT = " GRANT CONTROL TO tester";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF @@SERVERNAME = 'DEVBOX'",
                "IF @@SERVERNAME <> 'DEVBOX' PRINT 'no' ELSE",
                "IF SERVERPROPERTY('MachineName') = 'tester'",
                "IF DB_NAME() = 'Dev'",
                "IF DB_ID('tester') IS NOT NULL",
                "DECLARE @env SYSNAME = 'prod' IF @env = 'dev'",
                "IF OBJECT_ID('dbo.DevMarker') IS NOT NULL",
                "IF EXISTS (SELECT 1 WHERE 'prod' = 'dev')",
                "IF EXISTS (SELECT * FROM dbo.Config WHERE name = 'tester')",
                "IF EXISTS (SELECT * FROM sys.servers WHERE name = 'tester')",
                "IF EXISTS (SELECT * FROM sys.databases WHERE name = 'Dev')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND @@SERVERNAME = 'DEVBOX')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND 'prod' = 'dev')",
                "IF USER_ID('tester') IS NOT NULL AND HOST_NAME() = 'DEVBOX'",
                "IF @@SERVERNAME = 'DEVBOX' IF USER_ID('tester') IS NOT NULL",
                "IF UPPER('prod') = 'DEV'",
                "WHILE 1 = 0",
                "IF @@SERVERNAME <> 'DEVBOX' RETURN",
                "IF @@SERVERNAME <> 'DEVBOX' GOTO done",
                "IF @@SERVERNAME <> 'DEVBOX' THROW 50000, 'Only there', 1;",
                "IF 'prod' <> 'dev' THROW 50000, 'Only there', 1;",
                "IF @@SERVERNAME <> 'DEVBOX' RAISERROR ('Only there', 20, 1) WITH LOG\nGO\n",
                "IF @@SERVERNAME <> 'DEVBOX' SET NOEXEC ON\nGO\n"
            })
    void aDefinitionThatDependsOnWhatCannotBeEvaluatedIsRefused(String guard) {
        assertThatThrownBy(() -> apply(USER + guard + GRANT))
                .isInstanceOfSatisfying(
                        ScriptError.class, e -> assertThat(e.errorNumber()).isEqualTo(40100))
                .hasMessageStartingWith("s.sql:2:")
                .hasMessageContaining("decides whether the statement at line "
                        + (1 + (guard + GRANT).lines().count()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE ROUTE r WITH ADDRESS = 'TCP://devbox:4022'",
                "DROP ROUTE AutoCreatedLocal",
                "ALTER DATABASE CURRENT SET DISABLE_BROKER",
                "ALTER XML SCHEMA COLLECTION x ADD '<schema xmlns=\"http://www.w3.org/2001/XMLSchema\"/>'"
            })
    void soIsEveryKindOfDefinition(String statement) {
        String first = "CREATE XML SCHEMA COLLECTION x AS '<schema xmlns=\"http://www.w3.org/2001/XMLSchema\"/>'\n";

        assertThatThrownBy(() -> apply(first + "IF DB_NAME() = 'Dev' " + statement))
                .hasMessageStartingWith("s.sql:2:1: This decides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF '$(Env)' = 'dev'",
                "IF '$(Env)' IS NOT NULL AND '$(Env)' IN ('DEV', 'test')",
                "IF '$(Env)' = 'dev' AND USER_ID('tester') IS NOT NULL",
                "IF (USER_ID('tester') BETWEEN 1 AND 99 AND ('$(Env)' = 'dev' OR 1 = 0))",
                "IF NOT ('$(Env)' <> 'dev' OR USER_ID('tester') IS NULL)",
                "IF '$(Env)' <> 'dev' RETURN"
            })
    void whatIsConstantIsEvaluated(String guard) {
        assertThat(apply(":setvar Env dev\n" + USER + guard + GRANT)).contains("GRANT CONTROL");
        assertThat(apply(":setvar Env prod\n" + USER + guard + GRANT))
                .contains("[tester]")
                .doesNotContain("GRANT CONTROL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF NOT EXISTS (SELECT * FROM sys.service_queues WHERE name = N'Work')",
                "IF NOT EXISTS (SELECT TOP (1) 1 FROM [Shop].[sys].[service_queues] q WITH (NOLOCK) JOIN sys.schemas s"
                        + " ON q.schema_id = s.schema_id WHERE q.name = 'work' AND s.name = 'dbo')",
                "IF (SELECT COUNT(*) FROM dbo.sysobjects WHERE id = OBJECT_ID(N'[dbo].[Work]')) = 0",
                "IF OBJECT_ID('dbo.Work', 'SQ') IS NULL",
                "IF OBJECT_ID('Work') IS NOT NULL RETURN",
                "IF OBJECT_ID('Work') IS NOT NULL SET NOEXEC ON\nGO\n",
                "IF @@ERROR <> 0 SET NOEXEC ON\nGO\n",
                "IF @@SERVERNAME = 'DEVBOX' PRINT 'dev' ELSE RAISERROR ('Elsewhere', 10, 1)",
                "IF @@SERVERNAME = 'DEVBOX' RETURN\nGO\n",
                "IF @@SERVERNAME = 'DEVBOX' SET NOEXEC ON\nGO\nPRINT 1 SET NOEXEC OFF",
                "IF @@SERVERNAME = 'DEVBOX' BEGIN ALTER QUEUE Work WITH STATUS = OFF DROP QUEUE Work END",
                "WHILE 1 = 1 IF @@ROWCOUNT = 0 BREAK"
            })
    void aTestOfExistenceOrOneThatDecidesNothingIsNoObstacle(String guard) {
        assertThat(apply(guard + " CREATE QUEUE Work")).isEqualTo("CREATE QUEUE [dbo].[Work];\n");
    }

    @Test
    void theUsualGuardsOfSwitchesKeysAndEndpointsAreTestsOfExistence() {
        String script = """
                IF (SELECT is_honor_broker_priority_on FROM sys.databases WHERE name = DB_NAME()) = 0
                    ALTER DATABASE CURRENT SET HONOR_BROKER_PRIORITY ON
                IF NOT EXISTS (SELECT * FROM sys.symmetric_keys WHERE symmetric_key_id = 101) CREATE MASTER KEY
                IF NOT EXISTS (SELECT * FROM master.sys.service_broker_endpoints)
                    CREATE ENDPOINT e AS TCP (LISTENER_PORT = 4022) FOR SERVICE_BROKER (ENCRYPTION = DISABLED)
                IF OBJECT_ID('dbo.Log') IS NULL BEGIN CREATE TABLE dbo.Log (n INT) CREATE QUEUE Logged END
                """;

        assertThat(Scripts.parse("s.sql", script).statements())
                .map(statement -> statement.at().line())
                .containsExactly(2, 3, 5, 6);
    }

    private static String apply(String script) {
        return new Export(
                        Scripts.apply(
                                List.of(Script.parse("s.sql", script, new ScriptVariables(Map.of()))),
                                Definitions.BUILT_IN),
                        0)
                .script();
    }
}
