package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.ScriptError;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignStatementTest extends TestSession {

    private static final List<String> SKIPPED = List.of(
            "USE [master]",
            "CREATE DATABASE Shop ON PRIMARY (NAME = a, FILENAME = 'b') WITH TRUSTWORTHY ON",
            "ALTER DATABASE Shop SET SINGLE_USER WITH ROLLBACK IMMEDIATE",
            "ALTER DATABASE Shop SET QUERY_STORE = ON (OPERATION_MODE = READ_WRITE, A = 1)",
            "ALTER DATABASE SCOPED CONFIGURATION SET MAXDOP = 0",
            "DROP DATABASE IF EXISTS Shop",
            "SET ANSI_NULLS, NOCOUNT ON",
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
            "CREATE SCHEMA sales AUTHORIZATION dbo",
            "CREATE TABLE t (id INT PRIMARY KEY, n AS CASE WHEN 1 = 1 THEN 1 ELSE 2 END) ON [PRIMARY]",
            "ALTER TABLE t WITH CHECK ADD CONSTRAINT f FOREIGN KEY (id) REFERENCES u (id) ON DELETE SET NULL ON UPDATE CASCADE",
            "ALTER TABLE t DROP CONSTRAINT f",
            "DROP PROCEDURE IF EXISTS p",
            "CREATE EVENT SESSION s ON SERVER ADD EVENT sqlserver.a (SET b = 1), ADD EVENT c ADD TARGET package0.ring_buffer",
            "ALTER EVENT SESSION s ON SERVER STATE = START",
            "CREATE EVENT NOTIFICATION n ON SERVER FOR DEADLOCK_GRAPH TO SERVICE 's', 'current database'",
            "ALTER DATABASE Shop SET TRUSTWORTHY ON",
            "ALTER AUTHORIZATION ON DATABASE::Shop TO sa",
            "GRANT EXECUTE ON SCHEMA::dbo TO u",
            "GRANT SELECT, INSERT ON dbo.Log TO u",
            "ADD SIGNATURE TO OBJECT::dbo.p BY CERTIFICATE c WITH PASSWORD = 'secret'",
            "ADD COUNTER SIGNATURE TO p BY ASYMMETRIC KEY k WITH SIGNATURE = 0x01, CERTIFICATE c",
            "DROP COUNTER SIGNATURE FROM p BY CERTIFICATE c",
            "DROP SIGNATURE FROM p BY CERTIFICATE c",
            "EXEC sys.sp_db_vardecimal_storage_format N'Shop', N'ON'",
            "EXECUTE [Shop].[dbo].[sp_fulltext_database] @action = 'disable'",
            "EXEC dbo.sp_dbcmptlevel @dbname = N'Shop', @new_cmptlevel = 90",
            "EXEC sys.sp_addextendedproperty @name = N'Note', @value = N'text'",
            "DROP ROLE r");

    @Test
    void eachSkippedStatementGetsANoticeAndTakesNothingOfTheNext() {
        String script = IntStream.range(0, SKIPPED.size())
                .mapToObj(line -> SKIPPED.get(line) + " CREATE QUEUE q" + line + "\n")
                .collect(Collectors.joining());

        run(script);

        assertThat(run("SELECT COUNT(*) FROM sys.service_queues WHERE name LIKE 'q[0-9]%'"))
                .containsExactly("" + SKIPPED.size());
        assertThat(notices)
                .noneMatch(notice -> notice.contains("secret"))
                .map(notice -> notice.substring(0, notice.indexOf(": ")))
                .isEqualTo(IntStream.rangeClosed(1, SKIPPED.size())
                        .mapToObj(line -> "s.sql:" + line + ":1")
                        .toList());
        assertThat(Scripts.parse("s.sql", script).statements()).hasSize(SKIPPED.size());
    }

    @Test
    void aBodyNeverRuns() {
        assertThat(run("""
                CREATE OR ALTER PROC dbo.Work @n INT AS
                BEGIN PRINT 'inside' END;
                CREATE QUEUE Inside
                GO
                CREATE TRIGGER t ON dbo.Orders AFTER INSERT AS PRINT 'inside'
                GO
                SELECT OBJECT_ID('Inside')""")).containsExactly("NULL");
        assertThat(notices.get(0))
                .startsWith("s.sql:1:1: Skipped CREATE OR ALTER PROC dbo.Work")
                .endsWith("to line 3.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO dbo.Log VALUES (@body)",
                "EXEC dbo.Work @body",
                "EXEC ('INSERT INTO Log VALUES (1)')",
                "UPDATE Log SET n = 1",
                "DELETE FROM Orders",
                "TRUNCATE TABLE Orders",
                "SELECT 1 AS n INTO #t",
                "PRINT dbo.Work(@body)",
                "SET NOEXEC ON"
            })
    void aReceiveIsNeverCommittedWithoutTheStatementThatUsesIt(String statement) {
        run(SERVICES);
        send("kept");
        String receive = "DECLARE @body VARBINARY(MAX); RECEIVE @body = message_body FROM Orders;\n";

        for (int round = 0; round < 5; round++) {
            ScriptError error = fails(
                    40100,
                    "BEGIN TRAN " + receive + "BEGIN TRY " + statement + " END TRY BEGIN CATCH END CATCH COMMIT");
            assertThat(error).hasMessageStartingWith("s.sql:2");
        }
        fails(40100, receive + statement);
        fails(
                40100,
                "DECLARE @body VARBINARY(MAX) WHILE 1 = 1 BEGIN IF @body IS NOT NULL BEGIN " + statement
                        + " END RECEIVE @body = message_body FROM Orders END");

        assertThat(run("PRINT @@TRANCOUNT RECEIVE CAST(message_body AS VARCHAR) FROM Orders"))
                .containsExactly("0", "kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN TRAN; RECEIVE @body = message_body FROM Orders; COMMIT; INSERT INTO Log VALUES (@body)",
                "BEGIN TRAN; RECEIVE * FROM Orders; COMMIT; EXEC Work",
                "BEGIN TRAN; WAITFOR (RECEIVE @body = message_body FROM Orders); COMMIT; IF dbo.IsGood(@body) = 1 PRINT 1",
                "WHILE 1 = 1 BEGIN IF @body IS NOT NULL EXEC Work @body; BEGIN TRAN; RECEIVE @body = message_body FROM Orders; COMMIT END",
                "WHILE @body IS NULL OR @@TRANCOUNT > 0 IF @@TRANCOUNT > 0 COMMIT ELSE BEGIN BEGIN TRAN; RECEIVE @body = message_body FROM Orders END EXEC Work"
            })
    void aBatchThatWouldCommitAReceiveAndThenBeRefusedDoesNotStart(String batch) {
        run(SERVICES);
        send("kept");

        assertThat(fails(40100, "DECLARE @body VARBINARY(MAX) PRINT 'started'\n" + batch))
                .hasMessageEndingWith(
                        "The batch has not started, since the RECEIVE at line 2 could be committed before this is reached.");

        assertThat(shown()).isEmpty();
        assertThat(waitingIn("Orders")).containsExactly("kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN TRAN; RECEIVE @b = message_body FROM Orders; COMMIT; SELECT * FROM dbo.Log WHERE x = @b",
                "BEGIN TRAN; RECEIVE * FROM Orders; COMMIT; IF EXISTS (SELECT * FROM Web, Log) PRINT 1",
                "RECEIVE @b = message_body FROM Orders; SET @b = (SELECT x FROM Log WHERE x = @b)"
            })
    void aReceiveIsNotCommittedBeforeAQueryOfAUserTable(String batch) {
        run(SERVICES);
        send("kept");

        assertThat(fails(208, "DECLARE @b VARBINARY(MAX) " + batch)).hasMessageContaining("[dbo].[Log]");

        assertThat(waitingIn("Orders")).containsExactly("kept");
    }

    @Test
    void viewsAndQueuesMayBeReadAfterAReceiveIsCommitted() {
        run(SERVICES);
        send("taken");

        assertThat(run("""
                DECLARE @b VARBINARY(MAX) BEGIN TRAN; RECEIVE @b = message_body FROM Orders; COMMIT; CREATE QUEUE Later;
                WITH s AS (SELECT * FROM sys.services) SELECT COUNT(*) FROM Orders, Later, s""")).containsExactly("0");
        assertThat(waitingIn("Orders")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "USE Back IF OBJECT_ID('Work') IS NULL CREATE QUEUE Work",
                "USE Back IF OBJECT_ID('Work') IS NOT NULL DROP QUEUE Work",
                "USE Back ALTER QUEUE Work WITH STATUS = OFF",
                "IF OBJECT_ID('Work') IS NULL BEGIN CREATE QUEUE Back.dbo.Work END"
            })
    void aRunDoesNotTakeOneDatabasesQueueForAnothers(String second) {
        String script = "USE Front IF OBJECT_ID('Work') IS NULL CREATE QUEUE Work\nGO\n" + second;

        for (int round = 0; round < 2; round++) {
            assertThat(fails(40101, script)).hasMessageContainingAll("[Back].[dbo].[Work]", "[Front].[dbo].[Work]");
            session.close();
            session = ScriptSession.open(ScriptBroker.of(engine), this, this);
        }

        assertThat(run("SELECT is_receive_enabled FROM sys.service_queues WHERE name = 'Work'"))
                .containsExactly("1");
    }

    @Test
    void aRunMayReuseANameThatItHasDroppedAndReturnToADatabase() {
        assertThat(run("""
                USE Front CREATE QUEUE Work DROP QUEUE Work
                USE Back CREATE QUEUE Work
                USE master IF 1 = 1 BEGIN USE BACK IF OBJECT_ID('Work') IS NULL CREATE QUEUE Work END
                ALTER DATABASE Front SET ENABLE_BROKER ALTER QUEUE Work WITH STATUS = OFF
                SELECT is_receive_enabled FROM sys.service_queues WHERE name = 'Work'""")).containsExactly("0");
    }

    @Test
    void aReceiveIsNotCommittedBeforeAConditionThatIsRefused() {
        run(SERVICES);
        send("kept");

        fails(40100, "DECLARE @b VARBINARY(MAX); RECEIVE @b = message_body FROM Orders; IF dbo.IsGood(@b) = 1 PRINT 1");

        assertThat(waitingIn("Orders")).containsExactly("kept");
    }

    @Test
    void aStatementThatWouldRollTheReceiveBackDoesNotKeepItsBatchFromStarting() {
        run(SERVICES);
        send("taken");

        run("IF 1 = 0 EXEC Prepare BEGIN TRAN; RECEIVE * FROM Orders; IF 1 = 0 EXEC Work COMMIT");

        assertThat(waitingIn("Orders")).isEmpty();
    }

    @Test
    void aStatementThatIsNotUnderstoodRollsBackAnEarlierBatchsTransaction() {
        run(SERVICES);
        send("kept");

        fails(102, "BEGIN TRAN RECEIVE * FROM Orders\nGO\nFROBNICATE");

        assertThat(waitingIn("Orders")).containsExactly("kept");
    }

    @Test
    void whatAGuardKeepsFromRunningDoesNoHarm() {
        assertThat(run("""
                IF OBJECT_ID('dbo.p', 'P') IS NOT NULL EXEC dbo.p 1, 'a' ELSE PRINT 'none'
                IF EXISTS (SELECT * FROM dbo.sysobjects WHERE OBJECTPROPERTY(id, N'IsProcedure') = 1) EXEC dbo.p
                IF EXISTS (SELECT * FROM sys.endpoints WHERE type_desc = 'SERVICE_BROKER') ALTER ENDPOINT e STATE = STOPPED
                IF NOT EXISTS (SELECT * FROM sys.routes WHERE name = 'AutoCreatedLocal') CREATE USER u WITHOUT LOGIN
                IF EXISTS (SELECT * FROM sys.remote_service_bindings) INSERT t SELECT 1 UNION ALL SELECT 2 ELSE PRINT 'none'""")).containsExactly("none", "none");
    }

    @Test
    void aSecurityStatementThatCannotBeHonouredIsRefusedByName() {
        for (String statement : List.of(
                "ALTER ROLE r ADD MEMBER u",
                "EXEC sp_addrolemember 'r', 'u'",
                "EXECUTE AS LOGIN = 'l'",
                "CREATE SYMMETRIC KEY k WITH ALGORITHM = AES_256 ENCRYPTION BY PASSWORD = 'secret'",
                "BACKUP MASTER KEY TO FILE = 'f' ENCRYPTION BY PASSWORD = 'secret'")) {
            String start = "s.sql:1:1: " + statement.substring(0, 6);
            assertThat(fails(40100, statement)).hasMessageStartingWith(start).hasMessageNotContaining("secret");
            assertThatThrownBy(() -> Scripts.parse("s.sql", statement)).hasMessageStartingWith(start);
        }
    }

    @Test
    void theGuardsThatToolsWriteAroundADatabaseAreNoObstacle() {
        String script = """
        IF NOT EXISTS (SELECT name FROM sys.databases WHERE name = N'Shop')
        BEGIN
        CREATE DATABASE [Shop] CONTAINMENT = NONE ON PRIMARY (NAME = N'a', SIZE = 8192KB, FILEGROWTH = 10%)
            LOG ON (NAME = N'b', MAXSIZE = 2048GB) WITH CATALOG_COLLATION = DATABASE_DEFAULT, LEDGER = OFF
        END
        GO
        IF (1 = FULLTEXTSERVICEPROPERTY('IsFullTextInstalled')) begin EXEC [Shop].[dbo].[sp_fulltext_database] @action = 'enable' end
        GO
        ALTER DATABASE [Shop] SET FILESTREAM( NON_TRANSACTED_ACCESS = OFF )
        IF NOT EXISTS (SELECT name FROM sys.filegroups WHERE is_default = 1 AND name = N'PRIMARY')
            ALTER DATABASE [Shop] MODIFY FILEGROUP [PRIMARY] DEFAULT
        IF NOT EXISTS (SELECT * FROM sys.schemas WHERE name = N'sales') EXEC sys.sp_executesql N'CREATE SCHEMA [sales]'
        GO
        CREATE QUEUE sales.Work
        """;

        assertThat(run(script + "SELECT OBJECT_SCHEMA_NAME(OBJECT_ID('sales.Work'))"))
                .containsExactly("sales");
        assertThat(Scripts.parse("s.sql", script).statements()).hasSize(1);
    }

    @Test
    void aSignedProcedureLoadsWithItsCertificateAndItsUser() {
        DefinitionScript script = Scripts.parse("s.sql", """
        CREATE CERTIFICATE Signer ENCRYPTION BY PASSWORD = 'secret' WITH SUBJECT = 'signer'
        ADD SIGNATURE TO OBJECT::Work BY CERTIFICATE Signer WITH PASSWORD = 'secret'
        ALTER CERTIFICATE Signer REMOVE PRIVATE KEY
        CREATE USER Signer FROM CERTIFICATE Signer
        GRANT AUTHENTICATE TO Signer
        GRANT AUTHENTICATE SERVER TO Signer
        CREATE QUEUE q""");

        assertThat(new CatalogExport(Scripts.apply(List.of(script), Definitions.BUILT_IN), 0).script())
                .contains("CREATE QUEUE", "CREATE USER [Signer]");
    }
}
