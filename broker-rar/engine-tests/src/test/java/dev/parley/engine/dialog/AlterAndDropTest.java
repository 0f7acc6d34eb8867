package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.Validation;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Service;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AlterAndDropTest extends BrokerTest {

    @Test
    void aServiceDroppedJustAsItsOwnErrorCanGoSendsThatErrorOnly() {
        Dialog server = server(client());
        broker.engine().catalogs().edit(draft -> draft.enableBroker(false));
        server.endWithError(50001, "No stock");

        broker.engine().catalogs().edit(draft -> {
            draft.enableBroker(true);
            draft.drop().service(draft.services().get("Server"));
        });
        broker.engine().sweeper().finish();

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR 50001");
        assertGone(server);
    }

    @Test
    void aServiceTakesItsMessagesToAnotherQueueAndLeavesItsNeighbours() {
        Dialog client = client();
        send(server(client), "a", "b");
        send(server(session.dialog().from("Neighbour").to("Server").on("Talk").begin()), "stays");
        execute("CREATE QUEUE Other");

        edit(draft -> {
            Service before = draft.services().get("Client");
            draft.alterService(
                    new Service(before.id(), "Client", queue(draft, "Other").id(), before.contracts()));
        });

        assertThat(describe(session.receive("Other").onDialog(client.handle()).messages()))
                .containsExactly("a", "b");
        assertThat(receive("ClientQueue")).containsExactly("stays");
    }

    @Test
    void withdrawingAContractFailsItsOpenDialogsEvenIfItComesBackAndRefusesNewOnes() {
        Dialog open = client();
        server(open);
        edit(draft -> {
            Service before = draft.services().get("Server");
            draft.alterService(new Service(before.id(), "Server", before.queue(), Set.of()));
            draft.alterService(before);
        });

        assertThat(receive("ServerQueue")).containsExactly("ERROR -8468");
        assertThat(receive("ClientQueue")).containsExactly("ERROR -8469");
        assertThat(server(client()).canSend()).isTrue();
    }

    @Test
    void droppingAServiceRemovesItsDialogsAndTellsEachFarSide() {
        Dialog client = client("unread");

        edit(draft -> draft.drop().service(draft.services().get("Server")));
        execute("CREATE SERVICE Server ON QUEUE ServerQueue (Talk)");

        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(receive("ClientQueue")).containsExactly("ERROR -8470");
        client.end();
        assertThat(views().endpoints().stream()).isEmpty();
    }

    @Test
    void aDropWaitsForNoReaderAndReachesItsDialogOnceThatIsFree() throws Exception {
        Dialog client = client();
        Dialog server = server(client);
        BrokerSession holder = holdingElsewhere(server);

        edit(draft -> {
            draft.drop().service(draft.services().get("Server"));
            draft.drop().queue(queue(draft, "ServerQueue"));
        });
        holder.rollback();

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8470");
        assertGone(server);
    }

    @Test
    void aSendThatADropOvertakesStillCommits() {
        BrokerSession sender = inTransaction();
        send(talk(sender).begin(), "late");

        edit(draft -> {
            draft.drop().service(draft.services().get("Server"));
            draft.drop().contract(draft.contracts().get("Talk"));
            draft.drop().messageType(draft.messageTypes().get("Request"));
        });
        sender.commit();

        ReceivedMessage error = next("ClientQueue");
        assertThat(error.error().orElseThrow().code()).isEqualTo(-8487);
        assertThat(error.dialog().contract()).isEqualTo("Talk");
    }

    @Test
    void anObjectThatAnotherNamesOrThatIsBuiltInIsNotDropped() {
        assertRefused(
                        3716,
                        () -> edit(draft ->
                                draft.drop().messageType(draft.messageTypes().get("Request"))))
                .hasMessageContaining("[Talk]");
        assertRefused(
                        3716,
                        () -> edit(
                                draft -> draft.drop().contract(draft.contracts().get("Talk"))))
                .hasMessageContaining("[Server]");
        assertRefused(3716, () -> edit(draft -> draft.drop().queue(queue(draft, "ServerQueue"))));
        assertRefused(
                3716,
                () -> edit(draft ->
                        draft.drop().schemaCollection(draft.schemaCollections().get(QualifiedName.parse("Amounts")))));
        assertRefused(
                9663,
                () -> edit(draft -> draft.drop().contract(draft.contracts().get("DEFAULT"))));
        edit(draft -> draft.createPriority(
                new Name("p"),
                new Priority.Criteria(null, draft.services().get("Client").id(), null),
                1));
        assertRefused(
                        3716,
                        () -> edit(
                                draft -> draft.drop().service(draft.services().get("Client"))))
                .hasMessageContaining("[p]");
    }

    @Test
    void droppingAQueueEndsAWaitOnIt() {
        execute("CREATE QUEUE Spare");
        Future<?> waiting = blocked(() ->
                localSession().receive("Spare").waitUpTo(Duration.ofHours(1)).messages());

        edit(draft -> draft.drop().queue(queue(draft, "Spare")));

        assertThatThrownBy(waiting::get).cause().hasFieldOrPropertyWithValue("errorNumber", 208);
    }

    @Test
    void aChangedValidationLeavesQueuedMessagesAlone() {
        client("not xml");

        edit(draft -> draft.alterMessageType(draft.messageTypes().get("Request"), Validation.WELL_FORMED_XML, null));

        assertThat(next("ServerQueue").validation()).isEqualTo(Validation.NONE);
        client("<open>");
        assertThat(receive("ClientQueue")).containsExactly("ERROR -9615");
    }

    @Test
    void aDisabledBrokerHoldsWhatIsSentAndStillGivesWhatIsQueued() {
        Dialog client = client("queued");
        edit(draft -> draft.enableBroker(false));

        send(client, "held");

        assertThat(client.transmissionStatus().orElseThrow()).contains("ENABLE_BROKER");
        assertThat(receive("ServerQueue")).containsExactly("queued");
        edit(draft -> draft.enableBroker(true));
        assertThat(receive("ServerQueue")).containsExactly("held");
    }

    @Test
    void newBrokerRemovesEveryOlderDialogSilently() {
        UUID before = views().catalog().brokerInstance();
        client("gone");
        send(session.dialog().from("Client").to("Later").on("Talk").begin(), "waiting");

        edit(draft -> {
            draft.createService(
                    "Later",
                    queue(draft, "ServerQueue"),
                    List.of(draft.contracts().get("Talk")));
            draft.newBroker(UUID.randomUUID());
        });

        assertThat(views().endpoints().stream()).isEmpty();
        assertThat(views().catalog().brokerInstance()).isNotEqualTo(before);
        client("new");
        restart();
        assertThat(receiveSoon("ServerQueue")).containsExactly("new");
    }

    @Test
    void errorBrokerConversationsFailsBothSidesOfEveryOlderDialog() {
        client("overtaken");

        edit(Draft::failAllDialogs);

        assertThat(receive("ServerQueue")).containsExactly("ERROR -9719", "overtaken");
        assertThat(receive("ClientQueue")).containsExactly("ERROR -9719");
        assertThat(client("new").state()).isEqualTo(DialogState.CONVERSING);
    }

    @Test
    void aBrokerInstancePinsTheDialog() {
        send(talk(session).to("Server", "current database").begin(), "here");
        Dialog elsewhere =
                send(talk(session).to("Server", UUID.randomUUID().toString()).begin(), "there");
        send(
                talk(session)
                        .to("Missing", views().catalog().brokerInstance().toString())
                        .begin(),
                "nowhere");

        assertThat(receive("ServerQueue")).containsExactly("here");
        assertThat(receive("ClientQueue")).containsExactly("ERROR -8490");
        assertThat(elsewhere.transmissionStatus().orElseThrow()).contains("broker instance");
        assertRefused(8413, () -> talk(session).to("Server", "x".repeat(129)).begin());
    }
}
