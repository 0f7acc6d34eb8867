package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests from SQL and the conversation groups that they wait for. */
class SqlGroupTest extends SqlTest {

    private static final String BEGIN_IN = "SELECT parley.begin_dialog('Client', 'Server', 'Talk', related_group => ?)";

    @Test
    void aGroupThatOnlyHasADialogWaitingToBeginKeepsItsStateAndItsService() {
        UUID group = UUID.randomUUID();
        session.begin();
        session.groupState(group).set("set before the dialog is stored");
        String handle = sql.value(BEGIN_IN, group);
        session.commit();
        awaitApplied();
        assertThat(session.groupState(group).text()).contains("set before the dialog is stored");

        session.begin();
        session.resume(UUID.fromString(handle)).end();
        sql.run(BEGIN_IN, group);
        assertThat(sql.refusal(BEGIN_IN.replace("Client", "Neighbour"), group)).startsWith("Parley error 9610:");
        session.commit();
        awaitApplied();
        assertThat(session.groupState(group).text()).isPresent();
    }

    @Test
    void aGroupKeepsItsStateWhenSqlBeginsItsNextDialogAndEndsItsLast() {
        List<Dialog> dialogs =
                Stream.generate(() -> Cluster.client(broker)).limit(40).toList();
        List<UUID> groups = dialogs.stream().map(Dialog::groupId).toList();
        groups.forEach(group -> session.groupState(group).set("kept"));

        sql.run("""
                SELECT parley.begin_dialog('Client', 'Server', 'Talk', related_group => group_id), parley.end_conversation(handle)
                FROM parley.endpoint""");
        awaitApplied();
        assertThat(groups)
                .allSatisfy(
                        group -> assertThat(session.groupState(group).text()).contains("kept"));

        sql.run("SELECT parley.end_conversation(handle) FROM parley.endpoint");
        sql.run("SELECT parley.end_conversation(parley.begin_dialog('Client', 'Server'))");
        await().until(() -> sql.value("""
                SELECT (SELECT count(*) FROM parley.dialog_request) + (SELECT count(*) FROM parley.group_state)
                    + (SELECT count(*) FROM parley.conversation_group)""").equals("0"));
    }

    @Test
    void twoServicesCannotBeginInOneNewGroup() {
        UUID group = UUID.randomUUID();
        SqlClient caller = inTransaction();
        caller.run(BEGIN_IN, group);

        assertThat(caller.refusal(BEGIN_IN.replace("Client", "Neighbour"), group))
                .contains("belongs to service 'Client'");
    }

    @Test
    void javaWaitsAtOnceForTheReplyInAGroupThatSqlHasBegun() {
        Cluster.listen(
                broker,
                delivery ->
                        delivery.messages().forEach(request -> request.dialog().send("Reply", "answer")));
        for (int i = 0; i < 3; i++) {
            UUID group = UUID.randomUUID();
            sql.run("SELECT parley.send(h, 'Request', 'ask') FROM (" + BEGIN_IN + ") begun(h)", group);

            session.begin();
            assertThat(BrokerTest.describe(session.receive("ClientQueue")
                            .inGroup(group)
                            .waitUpTo(BrokerTest.PATIENCE)
                            .messages()))
                    .containsExactly("answer");
            session.commit();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerWithABacklogGivesWayToTheRequestsForItsGroup(boolean scans) {
        Dialog client = Cluster.client(broker, "1", "2", "3");
        BlockingQueue<UUID> entered = new LinkedBlockingQueue<>();
        Semaphore mayReturn = new Semaphore(0);
        List<Long> waitingAtDelivery = new CopyOnWriteArrayList<>();
        SqlClient own = client();
        int queue = broker.engine()
                .catalogs()
                .current()
                .queue(QualifiedName.parse("ServerQueue"))
                .id();
        Cluster.listen(
                broker, new ReceiveSource(queue, null, Set.of(), 1, scans ? MessageFilter.ALL : null), 2, delivery -> {
                    waitingAtDelivery.add(own.waitingRequests());
                    entered.add(delivery.messages().iterator().next().dialog().handle());
                    mayReturn.acquireUninterruptibly();
                });

        for (int i = 0; i < 3; i++) {
            await().until(() -> !entered.isEmpty());
            sql.run("SELECT parley.send(?, 'Reply', 'from SQL')", entered.remove());
            await().until(() -> !reservedGroups().isEmpty());
            mayReturn.release();
        }

        assertThat(drain("ClientQueue")).hasSize(3);
        assertThat(waitingAtDelivery).containsExactly(0L, 0L, 0L);
        await().until(() -> reservedGroups().isEmpty());
        client.end();
        mayReturn.release();
    }

    @Test
    void theHolderOfAReservedGroupGoesOnReceivingFromIt() {
        Cluster.client(broker, "1", "2");
        session.begin();
        Dialog target = session.receive("ServerQueue").first().orElseThrow().dialog();
        sql.run("SELECT parley.send(?, 'Reply', 'from SQL')", target.handle());
        await().until(() -> !reservedGroups().isEmpty());

        assertThat(BrokerTest.describe(session.receive("ServerQueue").messages()))
                .containsExactly("2");
        session.commit();
    }

    @Test
    void whatSqlCommitsWhileJavaHoldsTheDialogComesBeforeJavasEnd() {
        UUID handle = Cluster.client(broker).handle();
        session.begin();
        Dialog dialog = session.resume(handle);
        dialog.send("Request", "1");
        sql.request(handle, "2");
        sql.end(handle);
        dialog.end();
        session.commit();

        assertThat(drain("ServerQueue")).containsExactly("1", "2", "END_DIALOG");
        assertThat(setAside()).isEmpty();
    }

    private Set<UUID> reservedGroups() {
        return broker.engine()
                .transactions()
                .runAlone(statements -> statements.unit().holders().reserved());
    }
}
