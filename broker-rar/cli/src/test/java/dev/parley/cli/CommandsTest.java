package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {

    private static final String ECHO = """
            CREATE QUEUE Inbox CREATE SERVICE Echo ON QUEUE Inbox ([DEFAULT])
            DECLARE @h UNIQUEIDENTIFIER
            BEGIN DIALOG @h FROM SERVICE Echo TO SERVICE 'Echo'
            SEND ON CONVERSATION @h ('a')
            """;

    @TempDir
    Path directory;

    @Test
    void jsonHasOneLineForEachResultSet() {
        makeStore();
        CommandResult outcome = json("""
                USE Shop PRINT 'aside'
                SELECT NULL AS a, 0x0aff AS b, CAST(1 AS BIT) AS a, -1.50, N'"é' + CHAR(10) + NCHAR(8232) + NCHAR(55296) AS [t"],
                    CAST('2030-01-02 03:04' AS DATETIME) AS d
                SELECT name FROM sys.tables""");

        assertThat(outcome.result()).isEqualTo("""
                [{"a":null,"b":"0x0AFF","a_2":1,"column4":-1.50,"t\\"":"\\"é\\n\\u2028\\uD800","d":"2030-01-02T03:04:00.000"}]
                []
                """);
        assertThat(outcome.err().lines())
                .containsExactly("stdin:1:1: Skipped USE Shop: one broker stands for one database.", "aside");
    }

    @Test
    void aCommandOnPostgresLeavesTransmissionToTheServers() {
        PostgresServer database = PostgresServer.common();
        String schema = PostgresServer.newSchemaName();
        String script = """
                CREATE QUEUE Inbox CREATE SERVICE Echo ON QUEUE Inbox
                CREATE ROUTE Away WITH SERVICE_NAME = 'Far', ADDRESS = 'TCP://127.0.0.1:1'
                DECLARE @h UNIQUEIDENTIFIER
                BEGIN DIALOG @h FROM SERVICE Echo TO SERVICE 'Far' WITH ENCRYPTION = OFF
                SEND ON CONVERSATION @h ('a')
                BEGIN CONVERSATION TIMER (@h) TIMEOUT = 1
                WAITFOR (RECEIVE 1 AS fired FROM Inbox)
                SELECT CASE WHEN transmission_status = '' THEN 0 ELSE 1 END AS tried FROM sys.transmission_queue""";

        assertThat(CommandResult.of(
                                script,
                                "run",
                                "--format",
                                "json",
                                "--store",
                                database.url(),
                                "--user",
                                PostgresServer.USER,
                                "--schema",
                                schema,
                                "-")
                        .result())
                .endsWith("[{\"tried\":0}]\n");
        assertThat(json(script).result()).endsWith("[{\"tried\":1}]\n");
    }

    @Test
    void aResultOfSeveralPagesIsStillOneLine() {
        String rows = json("""
                DECLARE @t TABLE (n INT), @n INT = 0
                WHILE @n < 2000 BEGIN SET @n += 1 INSERT @t VALUES (@n) END
                SELECT n FROM @t""").result();

        assertThat(rows)
                .isEqualTo(IntStream.rangeClosed(1, 2000)
                        .mapToObj(n -> "{\"n\":" + n + "}")
                        .collect(Collectors.joining(",", "[", "]\n")));
    }

    @Test
    void aTableShowsControlCharactersAsText() {
        assertThat(CommandResult.of("SELECT CHAR(27) + '[2J' + CHAR(10) AS t", "run", "--store", store(), "-")
                        .result())
                .contains("\\u001B[2J\\n\n");
    }

    @Test
    void anErrorRollsBackAndEndsTheRunUnlessItIsToContinue() {
        makeStore();
        String script = ECHO
                + "BEGIN TRAN RECEIVE 1 AS n FROM Inbox; THROW 50001, 'Stop', 2\nGO\nSELECT COUNT(*) AS n FROM Inbox";

        assertThat(json(script))
                .isEqualTo(new CommandResult(1, "[{\"n\":1}]\n", "Msg 50001, Level 16, State 2, stdin:5:39: Stop\n"));
        CommandResult continued =
                CommandResult.of(script, "run", "--store", store(), "--format", "JSON", "--continue", "-");
        assertThat(continued.status()).isOne();
        assertThat(continued.out()).isEqualTo("[{\"n\":1}]\n");
        assertThat(continued.err()).startsWith("Msg 2714");
    }

    @Test
    void aWaitEndsEmptyAtItsTimeoutOrWhenAMessageComes() {
        assertThat(json(ECHO + """
                WAITFOR (RECEIVE validation FROM Inbox WHERE conversation_handle = @h), TIMEOUT 20
                BEGIN CONVERSATION TIMER (@h) TIMEOUT = 1
                WAITFOR (RECEIVE validation FROM Inbox WHERE conversation_handle = @h), TIMEOUT -1""").result()).isEqualTo("[]\n[{\"validation\":\"E\"}]\n");
    }

    @Test
    void aTransactionThatIsLeftOpenIsRolledBack() {
        assertThat(json(ECHO + "BEGIN TRAN RECEIVE * FROM Inbox").err()).contains("rolled back");

        assertThat(json("RECEIVE message_body FROM Inbox").result()).isEqualTo("[{\"message_body\":\"0x61\"}]\n");
    }

    @Test
    void aWrongFileOrAnUnsetVariableIsFoundBeforeAnythingRuns() throws IOException {
        Path script =
                Files.writeString(directory.resolve("a.sql"), "CREATE QUEUE a\nGO\nCREATE QUEUE [$(Tenant)Orders]");

        assertThat(CommandResult.of("", "run", "--store", store(), script).err())
                .contains("a.sql:3:15: The variable $(Tenant) is not set.");
        assertThat(CommandResult.of("", "run", "--store", store(), "-v", "Tenant=x", script, "missing.sql")
                        .err())
                .contains("missing.sql cannot be read");
        assertThat(store()).doesNotExist();

        CommandResult.of("", "run", "--store", store(), "--var", "Tenant=Acme", script)
                .result();
        assertThat(export(store())).contains("[AcmeOrders]");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16LE,false", "UTF-16BE,true", "windows-1252,false"})
    void aScriptGivesTheSameCatalogHoweverItWasSavedAndLoaded(String charset, boolean mark) throws IOException {
        byte[] saved = ((mark ? "\uFEFF" : "") + "CREATE QUEUE Bücher\r\nGO\r\nCREATE SERVICE [€] ON QUEUE Bücher\r\n")
                .getBytes(charset);
        Path file = Files.write(directory.resolve("a.sql"), saved);

        for (String command : List.of("run", "apply")) {
            for (Object source : List.of(file, "-")) {
                Path store = Files.createTempDirectory(directory, "store");
                CommandResult.of(saved, command, "--store", store, "--encoding", mark ? "KOI8-R" : charset, source)
                        .result();
                assertThat(export(store))
                        .isEqualTo("CREATE QUEUE [dbo].[Bücher];\nCREATE SERVICE [€] ON QUEUE [dbo].[Bücher];\n");
            }
        }
    }

    @Test
    void aProjectsFolderIsPlannedAndThenAppliedOnce() throws IOException {
        Path project = directory.resolve("project");
        write(project.resolve("A/Service.SQL"), "CREATE SERVICE s ON QUEUE q");
        write(project.resolve("Z/Queue.sql"), "CREATE QUEUE q WITH ACTIVATION (PROCEDURE_NAME = Work)");
        write(project.resolve("bin/Debug/Built.sql"), "CREATE QUEUE Built");
        write(project.resolve("Shop.sqlproj"), "<Project/>");

        assertThat(CommandResult.of("", "apply", "--store", store(), "--dry-run", project)
                        .result())
                .startsWith(
                        "Create queue [dbo].[q]\nCreate service [s]\n2 changes planned, and none made.\n\nTo port by hand:\n")
                .contains("Queue.sql:1:1: Activation procedure [dbo].[Work] of queue [dbo].[q]");
        assertThat(store()).doesNotExist();
        assertThat(CommandResult.of("", "apply", "--store", store(), project).result())
                .contains("2 changes made.");
        assertThat(CommandResult.of("", "apply", "--store", store(), project).result())
                .startsWith("Nothing to change.");

        String before = export(store());
        write(project.resolve("Z/Queue.sql"), "CREATE QUEUE q WITH RETENTION = ON");
        assertThat(CommandResult.of("", "apply", "--store", store(), "--dry-run", project)
                        .result())
                .startsWith("Alter queue [dbo].[q]\n")
                .contains("RETENTION = ON");
        write(project.resolve("Security.sql"), "GRANT RECEIVE ON q TO clerk");
        assertThat(CommandResult.of("", "apply", "--store", store(), project).status())
                .isOne();
        assertThat(export(store())).isEqualTo(before);
    }

    @Test
    void theShellRunsWholeStatementsAndOutlivesErrors() {
        makeStore();
        CommandResult outcome = CommandResult.of("""
                DECLARE @i INT = 1;
                SELECT 1 / 0;
                WHILE @i < 3 BEGIN
                    SET @i += 1;
                END;
                CREATE PROCEDURE p AS PRINT 'body';
                SET @i = 9;
                GO
                PRINT '$(NoSuchVariable)';
                SELECT @i AS i
                go
                exit
                SELECT 2;
                """, "shell", "--store", store(), "--format", "json");

        assertThat(outcome.out()).isEqualTo("[{\"i\":3}]\n");
        assertThat(outcome.err().lines())
                .map(line -> line.substring(0, 9))
                .containsExactly("Msg 8134,", "stdin:6:1", "Msg 40005");
    }

    @Test
    void ddlPrintsAnOutboxTableUnderAPlainName() {
        PostgresServer server = PostgresServer.common();
        String schema = PostgresServer.newSchemaName();
        server.execute("CREATE SCHEMA " + schema);

        server.execute(CommandResult.of("", "ddl", "--outbox", "PostgreSQL", "--table", schema + ".sent")
                .result());

        assertThat(server.query("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'"))
                .containsExactlyInAnyOrder("sent", "sent_owner");
        assertThat(CommandResult.of("", "ddl", "--outbox", "mariadb").result())
                .contains("CREATE TABLE parley_outbox (", "InnoDB");
        assertThat(CommandResult.of("", "ddl", "--outbox", "db2").err()).contains("Give mariadb, mysql or postgresql");
        assertThat(CommandResult.of("", "ddl", "--outbox", "mysql", "--table", "a b")
                        .err())
                .contains("cannot be the name");
        assertThat(CommandResult.of("", "ddl", "--outbox", "mysql", "--schema", "shop")
                        .err())
                .contains("--table shop.");
    }

    @Test
    void aScriptRunsOnPostgresInASchemaThatDdlHasMade() throws IOException {
        PostgresServer server = PostgresServer.common();
        String schema = PostgresServer.newSchemaName() + "-shop";
        server.execute(CommandResult.of("", "ddl", "--schema", schema).result());
        Path password = Files.writeString(directory.resolve("password"), "unused\n");

        CommandResult outcome = CommandResult.of(
                ECHO + """
                ALTER QUEUE Inbox WITH STATUS = OFF
                SEND ON CONVERSATION @h ('b')
                SELECT message_body FROM sys.transmission_queue
                ALTER QUEUE Inbox WITH STATUS = ON
                SELECT COUNT(*) AS n FROM Inbox
                WHILE 1 = 1 BEGIN
                    BEGIN TRAN
                    WAITFOR (RECEIVE TOP (1) message_body FROM Inbox), TIMEOUT 5000
                    ROLLBACK
                END""",
                "run",
                "--store",
                server.url(),
                "--user",
                PostgresServer.USER,
                "--password-file",
                password,
                "--schema",
                schema,
                "--format",
                "json",
                "-");

        assertThat(outcome.out())
                .isEqualTo(
                        "[{\"message_body\":\"0x62\"}]\n[{\"n\":2}]\n" + "[{\"message_body\":\"0x61\"}]\n".repeat(5));
        assertThat(outcome.err().lines()).last(STRING).startsWith("Msg 9617");
    }

    /** So that standard error does not start with the notice of a new store. */
    private void makeStore() {
        json("").result();
    }

    private CommandResult json(String script) {
        return CommandResult.of(script, "run", "--store", store(), "--format", "json", "-");
    }

    private static String export(Path store) {
        return CommandResult.of("", "export", "--store", store).result();
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private Path store() {
        return directory.resolve("store");
    }
}
