package dev.parley.broker.sql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.ReceivedMessage;
import dev.parley.Savepoint;
import dev.parley.admin.SkippedMessage;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlDialogTest extends SqlTest {

    @Test
    void repliesReachTheInitiatorsListener() {
        List<String> replies = new CopyOnWriteArrayList<>();
        answerRequests();
        Cluster.listen(
                broker,
                delivery -> delivery.messages()
                        .forEach(reply -> replies.add(reply.dialog().handle() + " " + reply.text())),
                "queue",
                "ClientQueue");

        UUID handle = sql.begin("1", "2");

        await().untilAsserted(() -> assertThat(replies).containsExactly(handle + " re 1", handle + " re 2"));
    }

    @Test
    void javaResumesAtOnceAndWaitsForTheReplyInOneTransaction() {
        answerRequests();
        for (int i = 0; i < 5; i++) {
            UUID handle = sql.begin("ask");
            session.begin();
            Dialog dialog = session.resume(handle);
            assertThat(session.receive("ClientQueue")
                            .onDialog(handle)
                            .waitUpTo(BrokerTest.PATIENCE)
                            .first())
                    .hasValueSatisfying(reply -> assertThat(reply.text()).isEqualTo("re ask"));
            session.commit();
            assertThat(dialog.isInitiator()).isTrue();
            assertThat(dialog.contract()).isEqualTo("Talk");
        }
    }

    @Test
    void sendsFromSqlAndJavaKeepTheirOrder() {
        UUID handle = sql.begin("0");
        Dialog dialog = session.resume(handle);
        for (int i = 1; i < 20; i += 2) {
            dialog.send("Request", String.valueOf(i));
            sql.request(handle, String.valueOf(i + 1));
        }
        dialog.end();

        assertThat(drain("ServerQueue"))
                .containsExactlyElementsOf(
                        Stream.concat(IntStream.rangeClosed(0, 20).mapToObj(String::valueOf), Stream.of("END_DIALOG"))
                                .toList());
    }

    @Test
    void aTransactionThatHoldsTheGroupAppliesTheRequestsItselfAndItsRollbackLeavesThem() {
        Dialog holder = Cluster.client(broker);
        session.begin();
        UUID group = session.resume(holder.handle()).groupId();
        UUID handle = UUID.fromString(
                sql.value("SELECT parley.begin_dialog('Client', 'Server', 'Talk', related_group => ?)", group));
        sql.request(handle, "1");

        Savepoint before = session.savepoint();
        session.resume(handle).send("Request", "undone");
        before.rollback();
        session.resume(handle).send("Request", "undone too");
        session.rollback();

        session.resume(handle).send("Request", "2");
        assertThat(drain("ServerQueue")).containsExactly("1", "2");
        assertThat(session.resume(handle).groupId()).isEqualTo(group);
    }

    @Test
    void javaComesBehindALongBacklog() {
        SqlClient bulk = inTransaction();
        UUID handle = bulk.begin();
        bulk.run("SELECT count(parley.send(?, 'Request', n::text)) FROM generate_series(1, 5000) n", handle);
        bulk.run("COMMIT");

        session.resume(handle).send("Request", "5001");

        assertThat(drain("ServerQueue"))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, 5001).mapToObj(String::valueOf).toList());
    }

    @Test
    void aHolderIsRefusedMoreRequestsThanItMayLoad() {
        Dialog dialog = Cluster.client(broker);
        Dialog related = BrokerTest.talk(session).relatedTo(dialog).begin();
        session.begin();
        session.resume(related.handle());
        sql.run("SELECT parley.send(?, 'Request', repeat('x', 12 << 20)) FROM generate_series(1, 4)", dialog.handle());

        BrokerTest.assertRefused(
                        BrokerException.LOCK_TIMEOUT,
                        () -> session.resume(dialog.handle()).send("Request", "last"))
                .hasMessageContainingAll(dialog.handle().toString(), "run it again");
        session.rollback();

        session.resume(dialog.handle()).send("Request", "last");
        assertThat(drain("ServerQueue"))
                .extracting(String::length)
                .containsExactly(12 << 20, 12 << 20, 12 << 20, 12 << 20, 4);
    }

    @Test
    void noFunctionWaitsForTheHolderOfItsDialog() {
        Dialog dialog = Cluster.client(broker, "1");
        session.begin();
        session.resume(dialog.handle());
        session.receive("ServerQueue").messages();

        sql.run("SET lock_timeout = 1");
        sql.request(dialog.handle(), "2");
        sql.end(dialog.handle());
        sql.run(
                "SELECT parley.begin_dialog('Client', 'Server', 'Talk', related_group => ?)",
                session.resume(dialog.handle()).groupId());
        sql.begin("of another group");
        await().until(() -> sql.waitingRequests() == 3);
        session.commit();

        assertThat(drain("ServerQueue")).containsExactlyInAnyOrder("of another group", "2", "END_DIALOG");
    }

    @Test
    void theTargetAnswersAndEndsWithAnErrorFromSql() {
        Dialog client = Cluster.client(broker, "ask");
        UUID target = next("ServerQueue").dialog().handle();

        sql.run("SELECT parley.send(?, 'Reply', 'answer', headers => '{\"n\": 1}')", target);
        ReceivedMessage reply = next("ClientQueue");
        assertThat(reply.headers()).containsOnly(entry("n", 1));
        assertThat(reply.dialog().handle()).isEqualTo(client.handle());

        sql.run("SELECT parley.end_conversation(handle => ?, error_code => 50, description => 'no stock')", target);
        assertThat(next("ClientQueue").error()).contains(new DialogError(50, "no stock"));
    }

    @Test
    void aSideThatSqlHasEndedIsGivenToNoReceiver() {
        Dialog client = Cluster.client(broker, "ask");
        next("ServerQueue").dialog().send("Reply", "unwanted");
        Dialog related = BrokerTest.talk(session).relatedTo(client).begin();
        session.begin();
        session.resume(related.handle());
        sql.end(client.handle());

        assertThat(session.receive("ClientQueue").messages()).isEmpty();
        session.commit();

        assertThat(drain("ServerQueue")).containsExactly("END_DIALOG");
    }

    @Test
    void aBodyThatFailsValidationBringsAnErrorAndIsKept() {
        UUID handle = sql.begin();
        sql.run("SELECT parley.send(?, 'Xml', '<open>')", handle);

        ReceivedMessage error = next("ClientQueue");
        assertThat(error.dialog().handle()).isEqualTo(handle);
        assertThat(error.error().orElseThrow().description()).contains("failed validation");
        assertThat(setAside()).extracting(SkippedMessage::text).containsExactly("<open>");
    }

    @Test
    void aSendThatLosesTheRaceWithAnEndIsSetAside() {
        Dialog farEnded = Cluster.client(broker, "1");
        Dialog target = next("ServerQueue").dialog();
        Dialog ownEnded = Cluster.client(broker);
        SqlClient slow = inTransaction();
        slow.request(farEnded.handle(), "for an ended target");
        slow.request(ownEnded.handle(), "of an ended side");
        slow.end(ownEnded.handle());
        target.end();
        ownEnded.end();
        slow.run("COMMIT");

        assertThat(setAside())
                .extracting(
                        SkippedMessage::text,
                        SkippedMessage::conversationId,
                        SkippedMessage::service,
                        SkippedMessage::farService)
                .containsExactlyInAnyOrder(
                        tuple("for an ended target", farEnded.conversationId(), "Server", "Client"),
                        tuple("of an ended side", ownEnded.conversationId(), "Server", "Client"));
    }

    @Test
    void aDialogWhoseServiceIsDroppedMeanwhileHasItsMessagesSetAside() {
        SqlClient slow = inTransaction();
        slow.end(slow.begin("1", "2"));
        execute("DROP SERVICE Client");
        slow.run("COMMIT");

        assertThat(setAside()).extracting(SkippedMessage::text).containsExactly("1", "2");
        assertThat(setAside())
                .allSatisfy(kept -> assertThat(kept.rootCause()).contains("There is no service 'Client'"));
    }

    @Test
    void aContractThatIsRedefinedMeanwhileFailsTheDialogRatherThanLeaveAGap() {
        execute("CREATE CONTRACT Changing (Request SENT BY INITIATOR, Ping SENT BY INITIATOR)");
        SqlClient slow = inTransaction();
        slow.run("""
                SELECT parley.send(h, 'Ping', ''), parley.send(h, 'Request', 'behind')
                FROM parley.begin_dialog('Client', 'Server', 'Changing') h""");
        execute(
                "DROP CONTRACT Changing; CREATE CONTRACT Changing (Request SENT BY INITIATOR); ALTER SERVICE Server (ADD CONTRACT Changing)");
        slow.run("COMMIT");

        assertThat(drain("ClientQueue")).containsExactly("ERROR -8431");
        assertThat(drain("ServerQueue")).isEmpty();
        assertThat(setAside()).extracting(SkippedMessage::type).containsExactly("Ping", "Request");
    }

    @Test
    void aLifetimeRunsFromTheCall() {
        broker.close();
        for (String lifetime : List.of("1 s", "1 hour")) {
            sql.run(
                    "SELECT parley.send(parley.begin_dialog('Client', 'Server', 'Talk', lifetime => ?::interval), 'Request', ?)",
                    lifetime,
                    lifetime);
        }
        await().until(() -> sql.value("SELECT bool_or(expires_at < now()) FROM parley.dialog_request")
                .equals("t"));
        start();

        assertThat(drain("ClientQueue")).containsExactly("ERROR -8489");
        assertThat(setAside()).extracting(SkippedMessage::text).containsExactly("1 s");
        assertThat(drain("ServerQueue")).containsExactly("1 hour");
        cluster.advance(Duration.ofMinutes(61));
        assertThat(next("ClientQueue").error().orElseThrow().code()).isEqualTo(-8489);
    }

    private void answerRequests() {
        Cluster.listen(
                broker,
                delivery ->
                        delivery.messages().forEach(request -> request.dialog().send("Reply", "re " + request.text())));
    }
}
