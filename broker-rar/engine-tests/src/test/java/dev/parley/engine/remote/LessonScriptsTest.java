package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.activation.PlainListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Scripts of the shape that people learn Service Broker from. Each lesson runs in a session of its own. */
@Timeout(120)
class LessonScriptsTest {
    private static final String TERMS = """
        CREATE MESSAGE TYPE [//library/Ask] VALIDATION = WELL_FORMED_XML;
        CREATE MESSAGE TYPE [//library/Answer] VALIDATION = WELL_FORMED_XML;
        GO
        CREATE CONTRACT [//library/Loan] ([//library/Ask] SENT BY INITIATOR, [//library/Answer] SENT BY TARGET);
        GO
        """;
    private static final String DESK =
            "CREATE QUEUE DeskQueue; CREATE SERVICE Desk ON QUEUE DeskQueue ([//library/Loan]);\n";
    private static final String READER = "CREATE QUEUE ReaderQueue; CREATE SERVICE Reader ON QUEUE ReaderQueue;\n";
    private static final String ASK = """
        DECLARE @loan AS UNIQUEIDENTIFIER, @text NVARCHAR(60);
        BEGIN TRANSACTION;
        BEGIN DIALOG @loan FROM SERVICE Reader TO SERVICE N'Desk' ON CONTRACT [//library/Loan] WITH ENCRYPTION = ON;
        SELECT @text = N'<Book>Emma</Book>';
        SEND ON CONVERSATION (@loan) MESSAGE TYPE [//library/Ask] (@text);
        COMMIT TRANSACTION;
        """;
    private static final String ANSWER = """
        DECLARE @loan UNIQUEIDENTIFIER, @type sysname;
        BEGIN TRANSACTION;
        WAITFOR (RECEIVE TOP(1) @loan = conversation_handle, @type = message_type_name FROM DeskQueue), TIMEOUT 40000;
        IF @type = N'//library/Ask'
        BEGIN
            SEND ON CONVERSATION @loan MESSAGE TYPE [//library/Answer] (N'<Due/>');
            END CONVERSATION @loan;
        END
        COMMIT TRANSACTION;
        """;
    private static final String FINISH = """
        DECLARE @loan UNIQUEIDENTIFIER, @text NVARCHAR(60);
        BEGIN TRANSACTION;
        WAITFOR (RECEIVE TOP(1) @loan = conversation_handle, @text = message_body FROM ReaderQueue), TIMEOUT 40000;
        END CONVERSATION @loan;
        SELECT @text;
        COMMIT TRANSACTION;
        """;
    private static final String DROP_TERMS = """
        IF EXISTS (SELECT * FROM sys.service_contracts WHERE name = N'//library/Loan') DROP CONTRACT [//library/Loan];
        IF EXISTS (SELECT * FROM sys.service_message_types WHERE name = N'//library/Ask') DROP MESSAGE TYPE [//library/Ask];
        DROP MESSAGE TYPE [//library/Answer];
        """;

    @TempDir
    Path directory;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<LoopbackBroker> brokers = new ArrayList<>();

    @AfterEach
    void stop() {
        brokers.forEach(LoopbackBroker::close);
        threads.shutdown();
    }

    @Test
    void inOneDatabase() {
        LoopbackBroker broker = broker("one");
        broker.query(database("Town") + TERMS + DESK + READER);

        assertThat(broker.query(use("Town") + ASK + "GO\n" + ANSWER + "GO\n" + FINISH))
                .endsWith("<Due/>");

        broker.query(use("Town") + drop("Desk") + drop("Reader") + DROP_TERMS);
        assertNothingIsLeft(broker);
    }

    @Test
    @Tag("every-store")
    void betweenDatabases() {
        LoopbackBroker broker = broker("one");
        broker.query(database("Town") + database("Home") + "ALTER DATABASE Home SET TRUSTWORTHY ON");
        broker.query(use("Town") + TERMS + DESK);
        broker.restart();
        broker.query(use("Home") + TERMS + READER);

        assertThat(broker.query(use("Home") + ASK + use("Town") + ANSWER + use("Home") + FINISH))
                .endsWith("<Due/>");

        broker.query(use("Home") + drop("Reader") + DROP_TERMS);
        broker.query(use("Town") + drop("Desk") + DROP_TERMS);
        assertNothingIsLeft(broker);
    }

    @Test
    void betweenInstancesThatHaveOneKeyFile() throws IOException {
        LoopbackBroker town = broker("town");
        LoopbackBroker home = broker("home");
        town.query(instance(town, "Desk") + DESK.replace("Desk ON", "Desk AUTHORIZATION DeskUser ON"));
        shareKeyFile(town, home);
        introduce(town, home);

        home.query(ASK);
        town.query(ANSWER);

        assertThat(home.query(FINISH)).containsExactly("<Due/>");
    }

    @Test
    void aWaitInVainNamesTheExpiredCertificate() throws IOException {
        LoopbackBroker town = broker("town");
        LoopbackBroker home = broker("home");
        town.query(instance(town, "Desk").replace("2199", "2010") + DESK);
        shareKeyFile(town, home);
        introduce(town, home);

        home.query(ASK);

        String wait = "WAITFOR (RECEIVE * FROM ReaderQueue), TIMEOUT 1;";
        await().atMost(RemoteTest.PATIENCE)
                .untilAsserted(() -> assertThat(home.query(wait + wait))
                        .singleElement()
                        .asString()
                        .contains("Certificate [Desk] expired at 2010", "CREATE CERTIFICATE"));
    }

    @Test
    void anInstanceWithAnotherKeyFileIsKeptOut() {
        LoopbackBroker town = broker("town");
        LoopbackBroker home = broker("home");
        town.query(instance(town, "Desk") + DESK.replace("Desk ON", "Desk AUTHORIZATION DeskUser ON"));
        introduce(town, home);

        home.query(ASK);

        await().atMost(RemoteTest.PATIENCE)
                .untilAsserted(() -> assertThat(home.query("SELECT transmission_status FROM sys.transmission_queue"))
                        .singleElement()
                        .asString()
                        .contains("certificate"));
        assertThat(town.heard).isEmpty();
    }

    @Test
    @Tag("every-store")
    void withActivationTwice() {
        LoopbackBroker broker = broker("one");
        String lessons = use("Town") + TERMS + DESK + READER + """
                GO
                CREATE PROCEDURE Lend AS
                DECLARE @loan UNIQUEIDENTIFIER, @type sysname;
                WHILE 1 = 1
                BEGIN
                    BEGIN TRANSACTION;
                    WAITFOR (RECEIVE TOP (1) @loan = conversation_handle, @type = message_type_name FROM DeskQueue), TIMEOUT 600000;
                    IF @@ROWCOUNT = 0 BEGIN ROLLBACK; RETURN; END
                    IF @type = N'//library/Ask' SEND ON CONVERSATION @loan MESSAGE TYPE [//library/Answer] (N'<Due/>');
                    ELSE END CONVERSATION @loan;
                    COMMIT;
                END
                GO
                ALTER QUEUE DeskQueue WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Lend, MAX_QUEUE_READERS = 3, EXECUTE AS SELF);
                GO
                """ + ASK + "GO\n" + FINISH + """
                GO
                SELECT CONCAT(COUNT(*), ' open') FROM sys.conversation_endpoints WHERE state <> 'CD';
                IF EXISTS (SELECT * FROM sys.objects WHERE name = N'Lend') DROP PROCEDURE Lend;
                """ + drop("Desk")
                + drop("Reader") + DROP_TERMS;

        for (int round = 0; round < 2; round++) {
            assertThat(broker.query(lessons)).endsWith("<Due/>", "0 open");
            assertNothingIsLeft(broker);
        }
    }

    @Test
    void aSecondRunIsToldThatDropDatabaseDropsNothing() {
        LoopbackBroker broker = broker("one");
        broker.query(database("Town") + "CREATE USER Clerk WITHOUT LOGIN;" + TERMS + DESK + READER + ASK);

        for (String again : List.of(TERMS, DESK, "CREATE USER Clerk WITHOUT LOGIN")) {
            assertThatThrownBy(() -> broker.query(database("Town") + again))
                    .hasMessageContainingAll(
                            "[Town] did not start empty", "DROP DATABASE drops nothing", "a new store");
            assertThatThrownBy(() -> broker.query(use("Town") + again)).hasMessageNotContaining("DATABASE");
        }
        assertThat(broker.query("SELECT COUNT(*) FROM DeskQueue")).containsExactly("1");
    }

    @Test
    @SuppressWarnings("try") // The activation only has to be open.
    void withActivationAListenerTakesThePlaceOfTheProcedure() {
        LoopbackBroker broker = broker("one");
        broker.query(database("Town") + TERMS + DESK + READER);
        assertThat(broker.query(use("Town") + "CREATE PROCEDURE Lend AS " + ANSWER + """
        GO
        ALTER QUEUE DeskQueue WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Lend, MAX_QUEUE_READERS = 3, EXECUTE AS SELF);"""))
                .last()
                .asString()
                .contains("[Lend] lasts only as long as this session");
        String wait = "WAITFOR (RECEIVE * FROM ReaderQueue), TIMEOUT 1;";
        assertThat(broker.query(wait + ASK + wait + wait))
                .singleElement()
                .asString()
                .contains("messages wait in queue [dbo].[DeskQueue]", "[Lend] does not run");

        DialogListener lend = delivery -> {
            for (ReceivedMessage message : delivery.messages()) {
                if (message.kind() == MessageKind.APPLICATION) {
                    message.dialog().send("//library/Answer", "<Due/>");
                } else {
                    message.dialog().end();
                }
            }
        };
        try (Activation unused = broker.broker.activate(
                ActivationOptions.parse(Map.of("queue", "DeskQueue")), new PlainListener(lend))) {
            assertThat(broker.query("CREATE PROCEDURE Lend AS " + ANSWER.replace("Due", "Wrong") + "GO\n" + FINISH))
                    .contains("<Due/>");
        }

        broker.query(use("Town") + "IF EXISTS (SELECT * FROM sys.objects WHERE name = N'Lend') DROP PROCEDURE Lend;"
                + drop("Desk") + drop("Reader") + DROP_TERMS);
        assertNothingIsLeft(broker);
    }

    private static void shareKeyFile(LoopbackBroker from, LoopbackBroker to) throws IOException {
        for (String file : List.of("key", "key.endpoint")) {
            Files.copy(from.directory.resolve(file), to.directory.resolve(file));
        }
    }

    private void introduce(LoopbackBroker town, LoopbackBroker home) {
        home.query(instance(home, "Reader")
                + READER.replace("Reader ON", "Reader AUTHORIZATION ReaderUser ON")
                + partner("Reader", "Desk", town));
        town.query(partner("Desk", "Reader", home) + "GRANT SEND ON SERVICE::Desk TO ReaderUser;");
    }

    private String instance(LoopbackBroker broker, String service) {
        return """
        USE master;
        IF EXISTS (SELECT * FROM master.sys.endpoints WHERE name = N'Door') DROP ENDPOINT Door;
        GO
        CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %1$d, LISTENER_IP = (127.0.0.1))
            FOR SERVICE_BROKER (AUTHENTICATION = WINDOWS);
        %2$s
        CREATE MASTER KEY ENCRYPTION BY PASSWORD = N'Only for this test';
        CREATE USER %3$sUser WITHOUT LOGIN;
        CREATE CERTIFICATE %3$s AUTHORIZATION %3$sUser WITH SUBJECT = '%3$s', EXPIRY_DATE = N'12/31/2199';
        BACKUP CERTIFICATE %3$s TO FILE = N'%4$s';
        """.formatted(broker.port, database(service + "Data"), service, directory.resolve(service + ".cer"))
                + TERMS;
    }

    private String partner(String own, String far, LoopbackBroker broker) {
        return """
        CREATE USER %2$sUser WITHOUT LOGIN;
        CREATE CERTIFICATE %2$s AUTHORIZATION %2$sUser FROM FILE = N'%3$s'
        GO
        DECLARE @route NVARCHAR(500);
        SET @route = N'USE %1$sData; CREATE ROUTE Outward WITH SERVICE_NAME = N''%2$s'', ADDRESS = N''%4$s'';';
        EXEC (@route);
        SET @route = N'USE msdb CREATE ROUTE Inward WITH SERVICE_NAME = N''%1$s'', ADDRESS = N''LOCAL''';
        EXEC (@route);
        CREATE REMOTE SERVICE BINDING Partner TO SERVICE N'%2$s' WITH USER = %2$sUser;
        """.formatted(own, far, directory.resolve(far + ".cer"), broker.address());
    }

    private static String database(String name) {
        return use("master")
                + "IF EXISTS (SELECT * FROM sys.databases WHERE name = N'%1$s') DROP DATABASE %1$s; CREATE DATABASE %1$s; ALTER DATABASE %1$s SET ENABLE_BROKER;"
                        .formatted(name)
                + use(name);
    }

    private static String use(String database) {
        return "\nGO\nUSE " + database + ";\nGO\n";
    }

    private static String drop(String service) {
        return "IF EXISTS (SELECT * FROM sys.services WHERE name = N'%1$s') DROP SERVICE %1$s; DROP QUEUE %1$sQueue;\n"
                .formatted(service);
    }

    private static void assertNothingIsLeft(LoopbackBroker broker) {
        assertThat(
                        broker.query(
                                "SELECT name FROM sys.service_message_types WHERE name LIKE '//library%' SELECT name FROM sys.service_queues WHERE is_ms_shipped = 0"))
                .isEmpty();
    }

    private LoopbackBroker broker(String name) {
        boolean postgres = !System.getProperty("test.store", "SQLITE").equals("SQLITE");
        LoopbackBroker broker = new LoopbackBroker(name, directory, postgres, InstantSource.system(), threads);
        brokers.add(broker);
        return broker;
    }
}
