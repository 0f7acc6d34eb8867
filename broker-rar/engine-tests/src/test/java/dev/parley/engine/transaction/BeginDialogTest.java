package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class BeginDialogTest extends BrokerTest {

    @Test
    void aNameThatAStoreCouldNotKeepIsRefusedWhenItIsDefined() {
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> execute("CREATE SERVICE [a\0b] ON QUEUE ClientQueue"))
                .hasMessageContaining("NUL");
    }

    @Test
    void theTargetHearsNothingUntilTheFirstMessage() {
        Dialog client = client();
        assertThat(client.state()).isEqualTo(DialogState.STARTED_OUTBOUND);
        assertThat(receive("ServerQueue")).isEmpty();

        Dialog server = server(client);

        assertThat(List.of(client.state(), server.state())).containsOnly(DialogState.CONVERSING);
        assertThat(server.conversationId()).isEqualTo(client.conversationId());
        assertThat(server.handle()).isNotEqualTo(client.handle());
        assertThat(server.groupId()).isNotEqualTo(client.groupId());
        assertThat(List.of(server.isInitiator(), server.service(), server.farService(), server.contract()))
                .containsExactly(false, "Server", "Client", "Talk");
    }

    @Test
    void theContractIsDefaultUnlessGiven() {
        execute("CREATE SERVICE Plain ON QUEUE ServerQueue ([DEFAULT])");

        session.dialog().from("Client").to("Plain").begin().send("DEFAULT", "x");

        assertThat(next("ServerQueue").dialog().contract()).isEqualTo("DEFAULT");
    }

    @Test
    void namesAreCaseSensitiveAndTheErrorSaysSo() {
        assertRefused(8423, () -> talk(session).from("client").begin())
                .hasMessageContaining("'Client' differs only in case");
        assertRefused(8425, () -> talk(session).on("TALK").begin()).hasMessageContaining("'Talk' differs only in case");
        assertRefused(8428, () -> client().send("request")).hasMessageContaining("'Request' differs only in case");
    }

    @Test
    void queueNamesIgnoreCaseAndDefaultToDbo() {
        client("a");
        client("b");

        assertThat(receive("SERVERQUEUE")).containsExactly("a");
        assertThat(receive("[DBO].serverqueue")).containsExactly("b");
        assertRefused(208, () -> receive("other.ServerQueue"));
    }

    @Test
    void missingAndImpossibleClausesAreRefused() {
        assertRefused(8421, () -> session.dialog().from("Client").begin());
        assertRefused(8412, () -> talk(session).to("x".repeat(257)).begin());
        assertRefused(8417, () -> talk(session).on(null));
        assertRefused(8406, () -> talk(session).lifetime(null));
        assertRefused(8411, () -> talk(session).lifetime(Duration.ofMillis(999)).begin());
        assertRefused(
                8411, () -> talk(session).lifetime(Duration.ofSeconds(1L << 31)).begin());
        assertRefused(8418, () -> session.resume(null));
        assertRefused(8420, () -> talk(session).inGroup(null));
        assertRefused(
                8402,
                () -> talk(session)
                        .relatedTo(client())
                        .inGroup(UUID.randomUUID())
                        .begin());
    }

    @Test
    void relatedDialogsShareAGroupOnThisSideOnly() {
        Dialog first = client();
        Dialog second = talk(session).relatedTo(first).begin();

        assertThat(second.groupId()).isEqualTo(first.groupId());
        assertThat(server(first).groupId()).isNotEqualTo(server(second).groupId());
    }

    @Test
    void aGroupIsCreatedWithTheIdGivenAndLastsUntilItsLastDialogEnds() {
        UUID group = UUID.randomUUID();
        Dialog first = talk(session).inGroup(group).begin();
        Dialog second = talk(session).inGroup(group).begin();
        assertThat(second.groupId()).isEqualTo(group);

        first.end();
        assertThat(session.receive("ClientQueue").inGroup(group).messages()).isEmpty();
        second.end();

        assertRefused(8436, () -> session.receive("ClientQueue").inGroup(group).messages());
        assertThat(talk(session).from("Neighbour").inGroup(group).begin().groupId())
                .isEqualTo(group);
    }

    @Test
    void aGroupBelongsToOneServiceWhichMayBeATarget() {
        Dialog client = client();
        Dialog server = server(client);

        assertRefused(
                        9610,
                        () -> talk(session).from("Neighbour").relatedTo(client).begin())
                .hasMessageContaining("'Client'");
        assertThat(talk(session).from("Server").relatedTo(server).begin().groupId())
                .isEqualTo(server.groupId());
        client.endWithCleanup();
        assertRefused(8426, () -> talk(session).relatedTo(client).begin());
    }

    @Test
    void aContractThatTheTargetDoesNotAcceptFailsTheDialogAfterTheSend() {
        Dialog client = session.dialog().from("Client").to("Server").begin();

        client.send("DEFAULT");

        assertThat(client.state()).isEqualTo(DialogState.ERROR);
        assertThat(receive("ClientQueue")).containsExactly("ERROR -8408");
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void aServiceCanTalkToItself() {
        Dialog self = send(talk(session).from("Server").begin(), "ping");

        send(next("ServerQueue").dialog(), "pong");

        assertThat(next("ServerQueue").dialog()).isEqualTo(self);
    }
}
