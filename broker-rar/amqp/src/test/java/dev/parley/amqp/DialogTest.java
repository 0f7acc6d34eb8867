package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.amqp.RawClient.Got;
import dev.parley.jms.support.JmsErrors;
import dev.parley.testing.broker.BrokerTest;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class DialogTest extends AmqpTest {
    private static final String OPENING = "Server?from=Client&contract=Talk";

    private BrokerSession session;

    @BeforeEach
    void define() {
        defineServices();
        session = keep(broker.session(null));
    }

    @Test
    void aClientBeginsADialogGetsItsRepliesAndEndsIt() {
        RawClient client = raw();
        Receiver replies = beginDialog(client, OPENING);
        Sender dialog = client.sender(replies.getRemoteSource().getAddress());

        assertThat(List.of(client.send(dialog, typed("Request", "one")), client.send(dialog, typed("Request", "two"))))
                .allMatch(Accepted.class::isInstance);
        List<ReceivedMessage> requests = session.receive("ServerQueue").messages();
        assertThat(requests)
                .extracting(ReceivedMessage::type, ReceivedMessage::text)
                .containsExactly(tuple("Request", "one"), tuple("Request", "two"));
        requests.get(0).dialog().send("Reply", "three");
        Got reply = client.next(replies);
        assertThat(List.of(reply.message().getSubject(), reply.value())).containsExactly("Reply", "three");
        client.accept(reply);
        assertThat(client.send(dialog, ending())).isInstanceOf(Accepted.class);

        ReceivedMessage end = session.receive("ServerQueue").first().orElseThrow();
        assertThat(end.kind()).isEqualTo(MessageKind.END_DIALOG);
        end.dialog().end();
        await().until(() -> broker.views().endpoints().stream().findAny().isEmpty());
    }

    @Test
    void aClientThatAsksForSystemMessagesHearsOfTheEnd() {
        RawClient client = raw();
        Receiver replies = beginDialog(client, OPENING + "&systemMessages=true");
        client.send(client.sender(replies.getRemoteSource().getAddress()), typed("Request", "one"));

        session.receive("ServerQueue").first().orElseThrow().dialog().endWithError(7, "No stock");

        assertThat(client.next(replies).message().getApplicationProperties().getValue())
                .containsEntry("JMS_SSB_Kind", "ERROR")
                .containsEntry("JMS_SSB_ErrorDescription", "No stock");
        assertThat(client.closed(beginDialog(client, "Server")).getDescription())
                .contains("opens no dialog");
    }

    @Test
    void anErrorsNumberMayBeALongAsPythonSendsIt() {
        RawClient client = raw();
        Sender dialog =
                client.sender(beginDialog(client, OPENING).getRemoteSource().getAddress());
        client.send(dialog, typed("Request", "one"));
        var error = RawClient.text("No stock");

        error.setApplicationProperties(new ApplicationProperties(Map.of("JMS_SSB_Error", 1L << 32)));
        assertThat(((Rejected) client.send(dialog, error)).getError().getDescription())
                .contains("JMS_SSB_Error is '4294967296'");
        error.setApplicationProperties(new ApplicationProperties(Map.of("JMS_SSB_Error", 50_001L)));
        assertThat(client.send(dialog, error)).isInstanceOf(Accepted.class);

        assertThat(session.receive("ServerQueue").messages().stream().flatMap(message -> message.error().stream()))
                .containsExactly(new DialogError(50_001, "No stock"));
    }

    @Test
    void anAcceptIsStoredBeforeASendWaitsForALock() {
        String locked = lockedDialog();
        send(ORDERS, "g:first", "g:second");
        RawClient client = raw();
        Sender link = client.sender(locked);
        Got first = client.next(client.receiver("orders", 1));

        first.delivery().disposition(Accepted.getInstance());
        first.delivery().settle();
        client.start(link, RawClient.encode(typed("Reply", "answer")), null);
        client.flush();

        assertThat(text(next(ORDERS))).isEqualTo("g:second");
    }

    @Test
    void aClientThatIsLostWhileItsSendsWaitForALockFreesItsGroups() throws IOException {
        String locked = lockedDialog();
        send(ORDERS, "g:first");
        RawClient client = raw();
        Sender link = client.sender(locked);
        Sender later = client.sender("replies");
        client.next(client.receiver("orders", 1));
        client.start(link, RawClient.encode(typed("Reply", "answer")), null);
        client.start(later, RawClient.encode(RawClient.text("later")), null);
        client.start(link, RawClient.encode(typed("Reply", "another")), null);
        client.flush();

        client.close();

        assertThat(text(next(ORDERS))).isEqualTo("g:first");
        assertThat(waiting(REPLIES)).isEmpty();
    }

    /** The address of a dialog whose request a client has, and never settles. */
    private String lockedDialog() {
        BrokerTest.send(BrokerTest.talk(session).begin(), "request");
        RawClient holder = raw();
        return holder.next(holder.receiver("Server", 1)).message().getReplyTo();
    }

    @Test
    void sendsThatWaitForALockLeaveWorkersForItsHolder() {
        BrokerTest.send(BrokerTest.talk(session).begin(), "request");
        RawClient holder = raw();
        Got request = holder.next(holder.receiver("Server", 1));
        Map<RawClient, Delivery> replies = new HashMap<>();
        for (int count = 0; count < 30; count++) {
            RawClient other = raw();
            Sender link = other.sender(request.message().getReplyTo());
            replies.put(other, other.start(link, RawClient.encode(typed("Reply", "answer")), null));
            other.flush();
        }
        assertThat(holder.send(holder.sender("orders"), RawClient.text("unrelated")))
                .isInstanceOf(Accepted.class);

        holder.accept(request);

        List<DeliveryState> outcomes = replies.entrySet().stream()
                .map(reply -> reply.getKey().outcomeOf(reply.getValue()))
                .toList();
        assertThat(outcomes)
                .filteredOn(Rejected.class::isInstance)
                .isNotEmpty()
                .allMatch(refusal ->
                        ((Rejected) refusal).getError().getDescription().contains("already wait for locks"));
        assertThat(broker.views().queue("ClientQueue").stream()).isNotEmpty().hasSize((int)
                outcomes.stream().filter(Accepted.class::isInstance).count());
    }

    @Test
    void aListenerRepliesBeforeItsMessageIsAcknowledged() {
        JMSContext service = remote(JMSContext.AUTO_ACKNOWLEDGE);
        JMSContext replying = service.createContext(JMSContext.AUTO_ACKNOWLEDGE);
        service.createConsumer(new JmsQueue("Server"))
                .setMessageListener(request -> replying.createProducer()
                        .setJMSType("Reply")
                        .send(JmsErrors.unchecked(request::getJMSReplyTo), "re " + text(request)));

        List<Dialog> dialogs = Stream.generate(
                        () -> BrokerTest.send(BrokerTest.talk(session).begin(), "1", "2", "3"))
                .limit(10)
                .toList();

        for (Dialog dialog : dialogs) {
            try (JMSConsumer replies = local.createConsumer(new JmsQueue("dialog:" + dialog.handle()))) {
                assertThat(texts(replies, 3)).containsExactly("re 1", "re 2", "re 3");
            }
        }
        awaitWaiting(new JmsQueue("Server"));
    }

    @Test
    void aReplyIsStoredThoughItsRequestIsThenReleased() {
        BrokerTest.send(BrokerTest.talk(session).begin(), "request");
        RawClient client = raw();
        Receiver link = client.receiver("Server", 5);
        Got request = client.next(link);

        assertThat(client.send(client.sender(request.message().getReplyTo()), typed("Reply", "reply")))
                .isInstanceOf(Accepted.class);
        assertThat(waiting(new JmsQueue("Client"))).containsExactly("reply");
        assertThat(session.receive("ServerQueue").messages())
                .as("the client still has the group")
                .isEmpty();
        client.settle(request, Released.getInstance());

        assertThat(client.next(link).value()).isEqualTo("request");
    }

    @Test
    void aRequestCountsAsReceivedIfItsDialogIsEndedBeforeItIsAccepted() {
        BrokerTest.send(BrokerTest.talk(session).begin(), "request");
        RawClient client = raw();
        Got request = client.next(client.receiver("Server", 5));

        assertThat(client.send(client.sender(request.message().getReplyTo()), ending()))
                .isInstanceOf(Accepted.class);
        client.accept(request);

        assertThat(session.receive("ClientQueue").first().orElseThrow().kind()).isEqualTo(MessageKind.END_DIALOG);
        assertThat(broker.engine().store().views().statistics().removals().values())
                .allMatch(count -> count == 0);
    }

    @Test
    void aServiceInTransactionsRepliesOnce() throws Exception {
        Dialog dialog = BrokerTest.send(BrokerTest.talk(session).begin(), "1", "2");
        JMSContext service = remote(JMSContext.SESSION_TRANSACTED);
        JMSConsumer requests = service.createConsumer(new JmsQueue("Server"));

        for (boolean commits : List.of(false, true, true)) {
            Message request = next(requests);
            service.createProducer().setJMSType("Reply").send(request.getJMSReplyTo(), "re " + text(request));
            if (commits) {
                service.commit();
            } else {
                service.rollback();
            }
        }

        assertThat(BrokerTest.describe(session.receive("ClientQueue").messages()))
                .containsExactly("re 1", "re 2");
        dialog.end();
        await().until(() -> broker.views().endpoints().stream().findAny().isEmpty());
    }

    @Test
    void aRefusalCarriesTheBrokersMessageAndLeavesTheRequestWithTheClient() {
        BrokerTest.send(BrokerTest.talk(session).begin(), "request");
        RawClient client = raw();
        Got request = client.next(client.receiver("Server", 5));

        DeliveryState refused = client.send(client.sender(request.message().getReplyTo()), typed("Unlisted", "reply"));

        assertThat(((Rejected) refused).getError().getDescription()).contains("Unlisted", "Talk");
        assertThat(session.receive("ServerQueue").messages()).isEmpty();
        client.accept(request);
        awaitWaiting(new JmsQueue("Server"));
    }

    private static Receiver beginDialog(RawClient client, String address) {
        return client.receiver(null, 5, link -> {
            ((Source) link.getSource()).setDynamic(true);
            ((Source) link.getSource()).setDynamicNodeProperties(Map.of(Symbol.valueOf("dialog"), address));
        });
    }

    private static org.apache.qpid.proton.message.Message typed(String type, String text) {
        var message = RawClient.text(text);
        message.setSubject(type);
        return message;
    }

    private static org.apache.qpid.proton.message.Message ending() {
        var message = org.apache.qpid.proton.message.Message.Factory.create();
        message.setApplicationProperties(new ApplicationProperties(Map.of("JMS_SSB_End", true)));
        return message;
    }
}
