package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.export.CatalogExport;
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
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND 0 = 1)",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND 'prod' IN ('dev', 'qa'))",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND UPPER('prod') NOT LIKE 'P%')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND 0 BETWEEN 1 AND 2)",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND SYSTEM_USER = 'bob')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND USER_NAME() = 'tester')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND SCHEMA_ID('dev') IS NOT NULL)",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'tester' AND EXISTS (SELECT * FROM sys.services WHERE name = 'Dev'))",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name IN ('tester', 'developer'))",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name <> 'tester')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'developer' AND default_schema_name = 'tester')",
                "IF EXISTS (SELECT * FROM sys.database_principals WHERE name = 'CONTROL')",
                "IF (SELECT 0 FROM sys.database_principals WHERE name = 'tester') = 1",
                "IF SUSER_ID('tester') IS NOT NULL",
                "IF EXISTS (SELECT * FROM sys.services WHERE name = 'tester')",
                "CREATE QUEUE Work IF OBJECT_ID('dev.Work') IS NOT NULL",
                "CREATE QUEUE dev.Work IF SCHEMA_ID('dev') IS NOT NULL",
                "DROP QUEUE Old IF OBJECT_ID('Old') IS NOT NULL",
                "CREATE MASTER KEY IF EXISTS (SELECT * FROM sys.symmetric_keys WHERE name = 'DevKey')",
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
                "IF ISNULL(OBJECTPROPERTY(OBJECT_ID('Work'), 'IsQueue'), 0) = 0",
                "IF NOT EXISTS (SELECT 'x' FROM sys.objects AS o WHERE o.[object_id] = OBJECT_ID('Work') AND (type IN (N'SQ')))",
                "IF 0 = (SELECT COUNT(1) AS n FROM sys.service_queues (NOLOCK) WHERE 'work' = LOWER([name]) COLLATE Latin1_General_BIN)",
                "IF (SELECT TOP 1 1 FROM sys.service_queues WHERE name LIKE 'Work' ORDER BY name) IS NULL",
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
    void theUsualGuardsOfOptionsKeysAndEndpointsAreTestsOfExistence() {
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF DB_ID('DevCopy') IS NOT NULL ALTER DATABASE CURRENT SET DISABLE_BROKER",
                "IF DB_ID('DevCopy') IS NOT NULL ALTER DATABASE DevCopy SET DISABLE_BROKER",
                "IF DB_ID('DevCopy') IS NOT NULL ALTER DATABASE Shop SET HONOR_BROKER_PRIORITY ON",
                "IF DB_ID('DevCopy') IS NOT NULL CREATE MASTER KEY",
                "IF DB_ID('Shop') IS NOT NULL DROP ROUTE AutoCreatedLocal",
                "IF (SELECT COUNT(*) FROM sys.databases) > 5 ALTER DATABASE CURRENT SET ENABLE_BROKER",
                "IF EXISTS (SELECT * FROM sys.services WHERE name = 'Billing') CREATE ROUTE L WITH ADDRESS = 'LOCAL'"
                        + " ELSE CREATE ROUTE Billing WITH ADDRESS = 'TCP://billing:4022'"
            })
    void aTestOfAnotherDatabaseOrAnotherKindOfObjectIsRefused(String statement) {
        assertThatThrownBy(() -> apply("USE Shop\n" + statement)).hasMessageStartingWith("s.sql:2:1: This decides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF EXISTS (SELECT * FROM sys.databases WHERE name = 'Shop' AND is_broker_enabled = 0) ALTER DATABASE shop SET ENABLE_BROKER",
                "IF (SELECT is_broker_enabled FROM sys.databases WHERE database_id = DB_ID()) = 0 ALTER DATABASE Shop SET ENABLE_BROKER",
                "USE Shop IF DB_ID('Shop') IS NOT NULL ALTER DATABASE CURRENT SET ENABLE_BROKER",
                "IF NOT EXISTS (SELECT * FROM sys.symmetric_keys WHERE name LIKE '%DatabaseMasterKey%') CREATE MASTER KEY",
                "IF EXISTS (SELECT * FROM sys.routes WHERE name = 'AutoCreatedLocal') DROP ROUTE AutoCreatedLocal",
                "IF NOT EXISTS (SELECT * FROM sys.routes WHERE name = 'r') CREATE ROUTE R WITH ADDRESS = 'LOCAL'",
                "IF NOT EXISTS (SELECT * FROM sys.service_message_types WHERE name = '//a.b/T') CREATE MESSAGE TYPE [//a.b/T]",
                "IF NOT EXISTS (SELECT * FROM sys.service_contracts WHERE name = 'c') CREATE CONTRACT c (t SENT BY ANY)",
                "IF NOT EXISTS (SELECT * FROM sys.conversation_priorities WHERE name = 'p') CREATE BROKER PRIORITY p FOR CONVERSATION",
                "IF NOT EXISTS (SELECT * FROM sys.remote_service_bindings WHERE name = 'b') CREATE REMOTE SERVICE BINDING b TO SERVICE 's' WITH USER = u",
                "IF CERT_ID('c') IS NULL CREATE CERTIFICATE c WITH SUBJECT = 'c'",
                "IF SUSER_ID('l') IS NULL CREATE LOGIN l WITH PASSWORD = 'secret'",
                "IF NOT EXISTS (SELECT * FROM sys.event_notifications WHERE name = 'n') CREATE EVENT NOTIFICATION n ON QUEUE q FOR QUEUE_ACTIVATION TO SERVICE 's', 'current database'",
                "IF NOT EXISTS (SELECT * FROM sys.server_event_notifications WHERE name = 'n') BEGIN CREATE QUEUE q CREATE EVENT NOTIFICATION n ON SERVER FOR DEADLOCK_GRAPH TO SERVICE 's', 'current database' END",
                "IF SCHEMA_ID('sales') IS NULL BEGIN CREATE SCHEMA sales; CREATE QUEUE sales.q END",
                "IF NOT EXISTS (SELECT * FROM sys.service_queues WHERE name = 'q' AND schema_id = SCHEMA_ID('sales')) CREATE QUEUE sales.q",
                "IF EXISTS (SELECT * FROM sys.service_queues WHERE name = 'Public' AND is_receive_enabled = 0) ALTER QUEUE [Public] WITH STATUS = ON",
                "IF NOT EXISTS (SELECT * FROM sys.xml_schema_collections c, sys.schemas s WHERE c.schema_id = s.schema_id"
                        + " AND (quotename(s.name) + '.' + quotename(c.name)) = N'[dbo].[x]') CREATE XML SCHEMA COLLECTION x AS '<schema/>'",
                "IF NOT EXISTS (SELECT * FROM sys.service_contract_usages u INNER JOIN sys.services s ON s.service_id = u.service_id"
                        + " JOIN sys.service_contracts c ON c.service_contract_id = u.service_contract_id"
                        + " WHERE s.name = 's' AND c.name = 'DEFAULT') ALTER SERVICE s (ADD CONTRACT [DEFAULT])"
            })
    void eachKindOfObjectMayBeGuardedByItsOwnView(String script) {
        assertThat(Scripts.parse("s.sql", script).statements()).hasSize(1);
    }

    private static String apply(String script) {
        return new CatalogExport(
                        Scripts.apply(
                                List.of(Script.parse("s.sql", script, new ScriptVariables(Map.of()))),
                                Definitions.BUILT_IN),
                        0)
                .script();
    }
}
