package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import java.util.List;
import org.junit.jupiter.api.Test;

class EndConversationTest extends BrokerTest {

    @Test
    void endDialogComesLastAndChangesTheStateBeforeItIsRead() {
        Dialog client = client();
        Dialog server = server(client);

        send(client, "a").end();

        assertGone(client);
        assertThat(server.state()).isEqualTo(DialogState.DISCONNECTED_INBOUND);
        assertThat(server.canSend()).isFalse();
        assertRefused(8429, () -> send(server, "x")).hasMessageContaining("DI");
        List<ReceivedMessage> last = session.receive("ServerQueue").messages();
        assertThat(describe(last)).containsExactly("a", "END_DIALOG");
        assertThat(last.get(1).sequenceNumber()).isEqualTo(2);
        assertThat(last.get(1).type()).isEqualTo("http://schemas.microsoft.com/SQL/ServiceBroker/EndDialog");
        assertThat(server.state()).isEqualTo(DialogState.DISCONNECTED_INBOUND);
        server.endWithError(1, "nobody hears this");
        assertGone(server);
        assertThat(receive("ClientQueue")).isEmpty();
    }

    @Test
    void endingDiscardsUnreadMessages() {
        Dialog client = client();
        send(server(client), "unread");

        client.end();

        assertThat(receive("ClientQueue")).isEmpty();
    }

    @Test
    void anErrorCarriesItsCodeAndDescriptionInServiceBrokersXml() {
        Dialog client = client();
        server(client).endWithError(50001, "a < b & é");

        assertThat(client.state()).isEqualTo(DialogState.ERROR);
        ReceivedMessage error = next("ClientQueue");

        assertThat(error.error()).contains(new DialogError(50001, "a < b & é"));
        assertThat(error.text()).contains("<Code>50001</Code><Description>a &lt; b &amp; é</Description>");
        assertThat(client.state()).isEqualTo(DialogState.ERROR);
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void anErrorNeedsAPositiveCodeAndAShortDescription() {
        Dialog client = client();

        assertRefused(8402, () -> client.endWithError(0, "x"));
        assertRefused(8419, () -> client.endWithError(1, null));
        assertRefused(8402, () -> client.endWithError(1, "x".repeat(3001)));
        assertThat(client.canSend()).isTrue();
    }

    @Test
    void endingBeforeTheFirstMessageTellsNobody() {
        Dialog client = client();

        client.end();

        assertGone(client);
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void aWholeDialogFitsOneTransaction() {
        session.begin();
        Dialog client = client("a");
        client.end();
        assertRefused(8427, client::end);
        assertRefused(8429, () -> send(client, "b"));
        session.commit();

        assertThat(receive("ServerQueue")).containsExactly("a", "END_DIALOG");
    }

    @Test
    void cleanupTellsNobodyAndTheNextMessageEarnsAnError() {
        Dialog client = client();
        Dialog server = server(client);

        server.endWithCleanup();

        assertThat(client.state()).isEqualTo(DialogState.CONVERSING);
        send(client, "anybody there?");
        assertThat(receive("ClientQueue")).containsExactly("ERROR -8462");
    }

    @Test
    void cleanupRemovesAnEndpointThatHasAlreadyEnded() {
        Dialog client = send(talk(session).to("Never").begin(), "a");
        client.end();

        client.endWithCleanup();

        assertGone(client);
    }

    @Test
    void canSendStaysTrueWhileTheFarSideEnds() {
        Dialog client = client();
        Dialog server = server(client);
        BrokerSession replier = inTransaction();
        Dialog held = replier.resume(server.handle());
        assertThat(held.canSend()).isTrue();

        client.end();

        assertThat(describe(replier.receive("ServerQueue").messages())).containsExactly("END_DIALOG");
        assertThat(held.canSend()).isTrue();
        send(held, "goes nowhere").end();
        replier.commit();
        assertGone(client, server);
        assertThat(receive("ClientQueue")).isEmpty();
    }

    @Test
    void bothSidesEndingAtOnceLeaveNothing() {
        Dialog client = client();
        Dialog server = server(client);
        BrokerSession one = inTransaction();
        BrokerSession other = inTransaction();
        one.resume(client.handle()).end();
        other.resume(server.handle()).endWithError(1, "x");

        one.commit();
        other.commit();

        assertGone(client, server);
        assertThat(receive("ClientQueue")).isEmpty();
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void oneTransactionCanEndBothSides() {
        Dialog client = client();
        Dialog server = server(client);
        session.begin();

        send(client, "a").end();
        send(server, "b").end();
        session.commit();

        assertGone(client, server);
        assertThat(receive("ClientQueue")).isEmpty();
        assertThat(receive("ServerQueue")).isEmpty();
    }
}
