package dev.parley.broker.sql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.ReceivedMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.Engine;
import dev.parley.engine.model.Removal;
import dev.parley.jms.ParleyJmsConnectionFactory;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.script.LoggedOutput;
import dev.parley.testing.PgBouncer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptVariables;
import jakarta.jms.JMSContext;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostTest extends SqlTest {

    private ParleyJmsConnectionFactory factory;

    @AfterEach
    void closeFactory() {
        if (factory != null) {
            factory.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    'grüß 😀 \\x00'                        | grüß 😀 \\x00
                    'plain'::varchar                      | plain
                    '{"b":  1, "a": "é"}'::json           | {"b":  1, "a": "é"}
                    '{"b":  1, "a": "é"}'::jsonb          | {"a": "é", "b": 1}
                    xmlelement(name "order", 'é & co')    | <order>é &amp; co</order>
                    ''                                    | ``
                    """)
    void javaJmsAndScriptsReadTextAsItWasSent(String body, String text) throws Exception {
        sql.run("SELECT parley.post('Jobs', " + body + ") FROM generate_series(1, 3)");

        ReceivedMessage message = next("JobQueue");
        assertThat(message.text()).isEqualTo(text);
        assertThat(message.type()).isEqualTo("DEFAULT");
        assertThat(message.dialog().canSend()).isFalse();
        try (JMSContext jms = jms()) {
            assertThat(jms.createConsumer(jms.createQueue("Jobs")).receiveBody(String.class, 30_000))
                    .isEqualTo(text);
        }
        runScript("""
                DECLARE @text NVARCHAR(MAX);
                RECEIVE TOP (1) @text = CAST(message_body AS NVARCHAR(MAX)) FROM JobQueue;
                IF @@ROWCOUNT = 0 OR ISNULL(@text, N'') <> N'%s' THROW 50000, 'It is another text.', 1;""".formatted(text));
        assertThat(broker.views().endpoints().stream()).isEmpty();
    }

    @Test
    void bytesStayBytesAtAnySize() {
        byte[] large = new byte[(3 << 20) + 17];
        new Random(1).nextBytes(large);
        sql.run("SELECT parley.post('Jobs', body, group_key => 'k') FROM (VALUES (?), (?)) b(body)", large, new byte[] {
            0, -1
        });

        assertThat(next("JobQueue").body()).isEqualTo(large);
        try (JMSContext jms = jms()) {
            assertThat(jms.createConsumer(jms.createQueue("Jobs")).receiveBody(byte[].class, 30_000))
                    .containsExactly(0, -1);
        }
    }

    @Test
    void headersKeepTheirTypesAndJmsSelectsByThem() throws Exception {
        String headers = """
                {"text": "é", "flag": true, "small": -7, "large": 5000000000, "part": 1.5, "none": null, "JMSCorrelationID": "c1"}""";
        sql.run("SELECT parley.post('Jobs', 'one', headers => ?::jsonb, group_key => 'k')", headers);

        assertThat(next("JobQueue").headers())
                .containsOnly(
                        entry("text", "é"),
                        entry("flag", true),
                        entry("small", -7),
                        entry("large", 5_000_000_000L),
                        entry("part", 1.5),
                        entry("JMSCorrelationID", "c1"),
                        entry("JMSXGroupID", "k"));
        sql.run("SELECT parley.post('Jobs', 'other'), parley.post('Jobs', 'two', headers => ?::jsonb)", headers);
        try (JMSContext jms = jms()) {
            jakarta.jms.Message message = jms.createConsumer(
                            jms.createQueue("Jobs"), "JMSCorrelationID = 'c1' AND small < 0")
                    .receive(30_000);
            assertThat(message.getBody(String.class)).isEqualTo("two");
            assertThat(message.getIntProperty("small")).isEqualTo(-7);
        }
    }

    @Test
    void aKeyIsTheSameGroupAsInJms() {
        sql.run("SELECT parley.post('Jobs', 'from SQL', group_key => 'k')");
        awaitApplied();
        try (JMSContext jms = jms()) {
            jms.createProducer().setProperty("JMSXGroupID", "k").send(jms.createQueue("Jobs"), "from JMS");
        }
        sql.run("SELECT parley.post('Jobs', 'apart', group_key => 'other')");
        awaitApplied();

        assertThat(BrokerTest.describe(session.receive("JobQueue").messages())).containsExactly("from SQL", "from JMS");
    }

    @Test
    void aTransactionThatCommitsLateIsNeitherMissedNorReordered() {
        SqlClient slow = inTransaction();
        slow.run("SELECT parley.post('Jobs', 'slow 1', group_key => 'k')");
        sql.run("SELECT parley.post('Jobs', 'quick', group_key => 'k')");
        awaitApplied();
        slow.run("SELECT parley.post('Jobs', 'slow 2', group_key => 'k'); COMMIT");
        sql.run("SELECT parley.post('Jobs', 'after', group_key => 'k')");

        assertThat(drain("JobQueue")).containsExactly("quick", "slow 1", "slow 2", "after");
    }

    @Test
    void postsFollowRollbacksAndSavepoints() {
        sql.run("BEGIN; SELECT parley.post('Jobs', 'undone'); ROLLBACK");
        sql.run("""
                BEGIN; SELECT parley.post('Jobs', 'kept'); SAVEPOINT s; SELECT parley.post('Jobs', 'undone');
                ROLLBACK TO s; SELECT parley.post('Jobs', 'kept too'); COMMIT""");

        assertThat(drain("JobQueue")).containsExactly("kept", "kept too");
    }

    @Test
    void aPreparedTransactionSendsAtItsCommitAndHoldsUpNothing() {
        String name = cluster.schema.name();
        for (String outcome : List.of("COMMIT", "ROLLBACK")) {
            SqlClient preparing = inTransaction();
            preparing.run("SELECT parley.post('Jobs', ?, group_key => 'k')", outcome);
            preparing.end(preparing.begin(outcome));
            preparing.run("PREPARE TRANSACTION '" + name + outcome + "'");
            preparing.run("SELECT parley.post('Jobs', 'meanwhile', group_key => 'k')");
        }
        assertThat(drain("JobQueue")).containsExactly("meanwhile", "meanwhile");

        sql.run("COMMIT PREPARED '" + name + "COMMIT'");
        sql.run("ROLLBACK PREPARED '" + name + "ROLLBACK'");
        assertThat(drain("JobQueue")).containsExactly("COMMIT");
        assertThat(drain("ServerQueue")).containsExactly("COMMIT", "END_DIALOG");
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"})
    void overlappingCallersDoNotConflict(String level) {
        execute("ALTER QUEUE JobQueue WITH MAX_MESSAGES = 100; ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 100");
        List<SqlClient> callers = List.of(client(), client(), client());
        List<UUID> stored = callers.stream().map(caller -> caller.begin("0")).toList();
        awaitApplied();
        callers.forEach(caller -> caller.run("BEGIN ISOLATION LEVEL " + level));
        for (int round = 1; round <= 2; round++) {
            for (int i = 0; i < callers.size(); i++) {
                SqlClient caller = callers.get(i);
                caller.run("SELECT parley.post('Jobs', 'job')");
                caller.request(stored.get(i), String.valueOf(round));
                caller.end(caller.begin("new"));
            }
        }
        callers.forEach(caller -> caller.run("COMMIT"));

        assertThat(drain("JobQueue")).hasSize(6);
        assertThat(drain("ServerQueue")).hasSize(9 + 12);
    }

    @Test
    void theFunctionsWorkBehindPgBouncer() throws Exception {
        try (PgBouncer pooler = new PgBouncer(PostgresServer.common());
                SqlClient pooled = SqlClient.connect(pooler.url("postgres") + "?prepareThreshold=0", cluster.schema)) {
            UUID handle = pooled.begin("1", "2");
            pooled.run("BEGIN");
            pooled.request(handle, "3");
            pooled.end(handle);
            pooled.run("COMMIT");
            for (int i = 0; i < 10; i++) {
                pooled.run("SELECT parley.post('Jobs', ?, group_key => 'k')", String.valueOf(i));
            }
        }

        assertThat(drain("ServerQueue")).containsExactly("1", "2", "3", "END_DIALOG");
        assertThat(String.join("", drain("JobQueue"))).isEqualTo("0123456789");
    }

    @Test
    void requestsWaitForABrokerToStart() {
        broker.close();
        sql.run("SELECT parley.post('Jobs', 'job')");
        sql.end(sql.begin("request"));
        assertThat(sql.waitingRequests()).isEqualTo(4);

        start();
        assertThat(drain("JobQueue")).containsExactly("job");
        assertThat(drain("ServerQueue")).containsExactly("request", "END_DIALOG");
    }

    @Test
    void oneStatementPostsAHundredThousandRowsWithNoLockOfItsOwn() {
        SqlClient bulk = inTransaction();
        bulk.run(
                "SELECT count(parley.post('Jobs', n::text, group_key => (n % 50000)::text)) FROM generate_series(1, 100000) n");
        assertThat(
                        bulk.run(
                                "SELECT DISTINCT mode FROM pg_locks WHERE pid = pg_backend_pid() AND locktype NOT LIKE '%xid' AND locktype <> 'transactionid'"))
                .isSubsetOf("AccessShareLock", "RowExclusiveLock");
        bulk.run("SELECT parley.post('Server', '', 'Ping'); COMMIT");

        assertThat(next("ServerQueue").type()).isEqualTo("Ping");
        assertThat(sql.waitingRequests())
                .as("another service's post does not wait behind them")
                .isPositive();
        awaitApplied();
        assertThat(sql.value("SELECT count(DISTINCT body) || ' of ' || count(*) FROM parley.message"))
                .isEqualTo("100000 of 100000");
        assertThat(BrokerTest.describe(session.receive("JobQueue").messages())).containsExactly("1", "50001");
    }

    @Test
    void aBodyThatFailsValidationIsSetAsideAndHoldsUpNoOther() {
        sql.run("""
                SELECT parley.post('Server', body, 'Amount', 'k', '{"from": "till"}')
                FROM unnest(ARRAY['<amount>1</amount>', '<amount>many</amount>', '<amount>3</amount>']) body""");

        assertThat(drain("ServerQueue")).containsExactly("<amount>1</amount>", "<amount>3</amount>");
        assertThat(setAside()).singleElement().satisfies(kept -> {
            assertThat(kept.text()).isEqualTo("<amount>many</amount>");
            assertThat(kept.headers()).containsOnly(entry("from", "till"), entry("JMSXGroupID", "k"));
            assertThat(kept.service()).isEqualTo("Server");
            assertThat(kept.type()).isEqualTo("Amount");
            assertThat(kept.reason()).isEqualTo(SetAsideReason.UNDELIVERED);
            assertThat(kept.rootCause()).contains("'Amount' failed validation", "many");
        });
    }

    @Test
    void aRefusedPostBecomesADeadLetterIfItsQueueSaysSo() {
        execute("""
                CREATE QUEUE DLQ; CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT]);
                ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = DEAD_LETTER)""");
        sql.run("SELECT parley.post('Server', '<open>', 'Xml')");

        assertThat(next("DLQ").headers()).containsEntry("JMS_SSB_DeadService", "Server");
    }

    @Test
    void aPostToAServiceThatIsDroppedMeanwhileIsSetAside() {
        SqlClient late = inTransaction();
        late.run("SELECT parley.post('Jobs', 'late')");
        execute("DROP SERVICE Jobs");
        late.run("COMMIT");

        assertThat(setAside()).singleElement().satisfies(kept -> {
            assertThat(kept.text()).isEqualTo("late");
            assertThat(kept.rootCause()).contains("8423", "There is no service 'Jobs'");
        });
    }

    @Test
    void newBrokerDropsAndCountsTheRequestsFromBeforeIt() {
        SqlClient early = inTransaction();
        early.run("SELECT parley.post('Jobs', 'early')");
        early.begin("early");
        execute("ALTER DATABASE CURRENT SET NEW_BROKER");
        early.run("COMMIT");
        sql.run("SELECT parley.post('Jobs', 'later')");
        sql.begin("later");

        assertThat(drain("JobQueue")).containsExactly("later");
        assertThat(drain("ServerQueue")).containsExactly("later");
        assertThat(broker.engine().store().views().statistics().removals()).containsEntry(Removal.DROPPED, 2L);
    }

    /** A context on a second node. */
    private JMSContext jms() {
        if (factory == null) {
            factory = new ParleyJmsConnectionFactory(
                    Map.of("store", url, "user", PostgresServer.USER, "schema", cluster.schema.name()));
        }
        return factory.createContext();
    }

    private void runScript(String script) {
        Engine engine = broker.engine();
        try (ScriptSession scripts =
                ScriptSession.open(ScriptBroker.of(engine), BrokerParts.scriptWaits(engine), new LoggedOutput())) {
            new BatchSplitter("script", new ScriptVariables(Map.of())).read(script, scripts::run);
        }
    }

    @Test
    void headersAreStoredWithoutTheirNullsAndReadAtAnyLengthOfName() {
        broker.close();
        sql.run("""
                SELECT parley.post('Jobs', 'x', headers => jsonb_build_object(repeat('n', 1 << 20), NULL, repeat('k', 60000), 1))""");
        assertThat(sql.value("SELECT octet_length(headers::text) < 65536 FROM parley.post_request"))
                .isEqualTo("t");
        start();

        assertThat(next("JobQueue").headers()).containsOnly(entry("k".repeat(60_000), 1));
    }
}
