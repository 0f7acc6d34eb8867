package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.message.JsonHeaders;
import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The functions repeat the engine's checks, so each refusal is compared with that of the same call from Java. */
class SqlRefusalTest extends SqlTest {

    @AfterEach
    void nothingWasSetAside() {
        assertThat(setAside()).isEmpty();
    }

    @Test
    void beginDialog() {
        UUID group = Cluster.client(broker).groupId();
        String tooLong = "😀".repeat(129);

        assertAlike(
                "begin_dialog('Nobody', 'Server')",
                () -> session.dialog().from("Nobody").to("Server").begin());
        assertAlike(
                "begin_dialog('client', 'Server')",
                () -> session.dialog().from("client").to("Server").begin());
        assertAlike(
                "begin_dialog('Client', 'Server', 'talk')",
                () -> BrokerTest.talk(session).on("talk").begin());
        assertAlike(
                "begin_dialog('Client', '')",
                () -> BrokerTest.talk(session).to("").begin());
        assertAlike(
                "begin_dialog('Client', '" + tooLong + "')",
                () -> BrokerTest.talk(session).to(tooLong).begin());
        assertAlike(
                "begin_dialog('Neighbour', 'Server', related_group => '" + group + "')",
                () -> BrokerTest.talk(session).from("Neighbour").inGroup(group).begin());
        assertThat(refusal("begin_dialog(NULL, 'Server')")).startsWith("Parley error 8421:");
        assertThat(refusal("begin_dialog('Client', NULL)")).startsWith("Parley error 8421:");
        assertThat(refusal("begin_dialog('Client', 'Server', NULL)")).startsWith("Parley error 8417:");
        for (String lifetime : List.of("0.5 s", "-1 day", "69 years")) {
            assertThat(refusal("begin_dialog('Client', 'Server', lifetime => '" + lifetime + "')"))
                    .startsWith("Parley error 8411:");
        }
    }

    @Test
    void send() {
        Dialog client = Cluster.client(broker, "1");
        Dialog target = next("ServerQueue").dialog();
        UUID unknown = UUID.randomUUID();

        for (String type : List.of("request", "Nothing", "Unlisted", "Reply", "DEFAULT")) {
            assertAlike("send('%s', '%s', 'x')".formatted(client.handle(), type), () -> client.send(type, "x"));
        }
        assertAlike("send('%s', 'Request', 'x')".formatted(target.handle()), () -> target.send("Request", "x"));
        assertAlike("send('%s', 'Request', 'x')".formatted(unknown), () -> session.resume(unknown));
        assertThat(refusal("send('%s', '%s', '')".formatted(client.handle(), MessageType.END_DIALOG.name())))
                .startsWith("Parley error 8431: Only the broker sends");
        assertThat(refusal("send(NULL, 'Request', 'x')")).startsWith("Parley error 8418:");
        assertThat(refusal("send('%s', 'Request', NULL)".formatted(client.handle())))
                .startsWith("Parley error 8433:");
    }

    @Test
    void aDialogThatIsOver() {
        Dialog ended = Cluster.client(broker, "1");
        next("ServerQueue").dialog().end();
        Dialog failed = Cluster.client(broker, "1");
        next("ServerQueue").dialog().endWithError(5, "no");

        assertThat(refusal("send('%s', 'Request', 'x')".formatted(ended.handle())))
                .startsWith("Parley error 8429:")
                .contains("state DI");
        assertAlike("send('%s', 'Request', 'x')".formatted(failed.handle()), () -> failed.send("Request", "x"));
        broker.close();
        sql.end(ended.handle());
        assertThat(refusal("end_conversation('%s')".formatted(ended.handle()))).startsWith("Parley error 8427:");
        assertThat(
                        refusal(
                                "send(h, 'Request', 'x') FROM parley.begin_dialog('Client', 'Server', 'Talk') h, parley.end_conversation(h)"))
                .startsWith("Parley error 8429:")
                .contains("This side has already ended it");
        start();
    }

    @Test
    void endConversation() {
        Dialog dialog = Cluster.client(broker);
        String end = "end_conversation('" + dialog.handle() + "', %s)";

        assertAlike(end.formatted("0, 'no'"), () -> dialog.endWithError(0, "no"));
        assertAlike(end.formatted("1, repeat('😀', 1501)"), () -> dialog.endWithError(1, "😀".repeat(1501)));
        assertThat(refusal(end.formatted("1"))).startsWith("Parley error 8419:");
        assertThat(refusal(end.formatted("description => 'no'"))).startsWith("Parley error 8419:");
    }

    @Test
    void post() {
        assertAlike(
                "post('Nobody', 'x')",
                () -> session.dialog().from("Nobody").to("Jobs").begin());
        assertAlike(
                "post('jobs', 'x')",
                () -> session.dialog().from("jobs").to("Jobs").begin());
        assertAlike("post('Server', 'x')", () -> {
            throw BrokerErrors.plainNotAccepted(catalog(), serviceId("Server"), MessageType.DEFAULT);
        });
        assertAlike("post('Server', 'x', 'Reply')", () -> {
            throw BrokerErrors.plainNotAccepted(
                    catalog(),
                    serviceId("Server"),
                    catalog().messageTypes().find("Reply").orElseThrow());
        });
        assertThat(refusal("post('Jobs', 'x', NULL)")).startsWith("Parley error 8402:");
        for (String headers : List.of(
                "[1]",
                "\"text\"",
                "{\"\": 1}",
                "{\"a\": [1]}",
                "{\"a\": {}}",
                "{\"a\": 9223372036854775808}",
                "{\"a\": 1e400}")) {
            assertAlike("post('Jobs', 'x', headers => '" + headers + "')", () -> JsonHeaders.read(headers));
        }
    }

    @Test
    void theLimitsAreThoseOfTheNodeThatStartedLast() {
        Limits small = new Limits(Duration.ofSeconds(30), 10);
        StoreLocation location =
                new StoreLocation.Url(new DatabaseLogin(url, PostgresServer.USER, null), cluster.schema.name(), 4);
        try (RetryingStart<Broker> starting =
                Brokers.open(new Settings(location, small), () -> cluster.threads, InstantSource.system())) {
            Dialog dialog = Cluster.client(starting.await(BrokerTest.PATIENCE));
            String send = "send('" + dialog.handle() + "', 'Request', %s)";
            OutgoingMessage typed = OutgoingMessage.of("Request", "x")
                    .withHeader("i", 1)
                    .withHeader("l", 1L << 40)
                    .withHeader("d", 0.5)
                    .withHeader("b", true);
            String headers =
                    "'x', jsonb_build_object('i', 1, 'l', 1::bigint << 40, 'd', 0.5, 'b', true, 'n', NULL, 'é', repeat('é', %d))";

            assertAlike(send.formatted("'ééééé!'"), () -> dialog.send("Request", "ééééé!"));
            assertAlike(
                    send.formatted(headers.formatted(32_738)),
                    () -> dialog.send(typed.withHeader("é", "é".repeat(32_738))));
            assertThat(refusal("post('Jobs', 'ééééé!')")).startsWith("Parley error 8459: The body");
            assertThat(refusal("post('Jobs', '', group_key => repeat('k', 65536))"))
                    .startsWith("Parley error 8459: The headers");
            assertThat(refusal("post('Jobs', NULL)")).startsWith("Parley error 8433:");
            sql.run("SELECT parley." + send.formatted("'ééééé'"));
            sql.run("SELECT parley." + send.formatted(headers.formatted(32_737)));
            assertThat(drain("ServerQueue")).containsExactly("ééééé", "x");
        }
    }

    @Test
    void aQuotaCountsTheQueueTheWaitingRequestsAndTheCallersOwn() {
        execute("ALTER QUEUE JobQueue WITH MAX_MESSAGES = 4, MAX_BYTES = 100");
        Dialog dialog = session.dialog().from("Client").to("Jobs").on("Talk").begin();
        assertAlike("post('Jobs', repeat('x', 100))", () -> dialog.send("Request", "x".repeat(100)));
        dialog.send("Request", "queued");
        broker.close();
        sql.run("SELECT parley.post('Jobs', 'posted')");
        sql.request(dialog.handle(), "sent");

        assertThat(refusal("post('Jobs', 'x') FROM generate_series(1, 2)")).startsWith("Parley error 40006:");
        sql.run(
                "BEGIN; SAVEPOINT s; SELECT parley.post('Jobs', 'undone'); ROLLBACK TO s; SELECT parley.post('Jobs', 'last'); COMMIT");
        start();
        awaitApplied();
        assertAlike("post('Jobs', 'x')", () -> session.resume(dialog.handle()).send("Request", "x"));
        assertAlike(
                "send('%s', 'Request', 'x')".formatted(dialog.handle()),
                () -> session.resume(dialog.handle()).send("Request", "x"));
        assertThat(drain("JobQueue")).containsExactlyInAnyOrder("queued", "posted", "sent", "last");
    }

    @Test
    void theTransmissionQueueHasItsQuotaToo() {
        execute("ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 2)");
        Dialog dialog =
                session.dialog().from("Client").to("Elsewhere").on("Talk").begin();
        sql.request(dialog.handle(), "1", "2");
        sql.begin("a local dialog does not count");
        awaitApplied();

        assertAlike("send('%s', 'Request', 'x')".formatted(dialog.handle()), () -> dialog.send("Request", "x"));
    }

    private void assertAlike(String call, ThrowingCallable fromJava) {
        BrokerException expected = catchThrowableOfType(BrokerException.class, fromJava);
        assertThat(refusal(call)).isEqualTo("Parley error " + expected.errorNumber() + ": " + expected.getMessage());
    }

    private String refusal(String call) {
        return sql.refusal("SELECT parley." + call);
    }

    private Catalog catalog() {
        return broker.engine().catalogs().current();
    }

    private int serviceId(String name) {
        return catalog().services().find(name).orElseThrow().id();
    }

    @Test
    void noFunctionOfTheSameNameIsCalledInPlaceOfParleys() {
        sql.run("""
                DO $$
                DECLARE
                    overload text;
                BEGIN
                    FOR overload IN
                        SELECT format('%s(%s)', oid::regproc, array_to_string(types[:place - 1] || other || types[place + 1:], ', '))
                        FROM pg_proc, LATERAL (SELECT ARRAY(SELECT unnest(proargtypes)::regtype) AS types) given,
                            generate_series(1, pronargs) place,
                            unnest('{text, name, varchar, regclass, integer, bigint}'::regtype[] || 'parley.caller'::regtype) other
                        WHERE pronamespace = (SELECT typnamespace FROM pg_type WHERE oid = 'parley.caller'::regtype)
                            AND proname LIKE 'sql\\_%' AND other <> types[place]
                    LOOP
                        EXECUTE 'CREATE FUNCTION ' || overload || ' RETURNS void LANGUAGE plpgsql AS $f$ BEGIN RAISE division_by_zero; END $f$';
                    END LOOP;
                END $$""");

        beginDialog();
        send();
        endConversation();
        post();
        theTransmissionQueueHasItsQuotaToo();
        String role = PostgresServer.newSchemaName();
        sql.run(
                "CREATE ROLE %1$s; GRANT USAGE ON SCHEMA %2$s TO %1$s; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA %2$s TO %1$s; SET ROLE %1$s"
                        .formatted(role, cluster.schema.name()));
        assertThat(List.of(refusal("post('Jobs', '')"), refusal("begin_dialog('Client', 'Server')")))
                .allMatch(error -> error.contains("229"));
        sql.run("RESET ROLE");
    }
}
