package dev.parley.broker.disk;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.testing.broker.Narayana;
import dev.parley.testing.fixture.NetworkedBroker;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The small application that the disk tests run. Client sends to Server, and so does a bank on another broker. */
public record Shop(NetworkedBroker node) {

    public static Shop defined(NetworkedBroker node) {
        node.run("""
                CREATE QUEUE ClientQueue; CREATE SERVICE Client ON QUEUE ClientQueue;
                CREATE QUEUE ServerQueue; CREATE SERVICE Server ON QUEUE ServerQueue ([DEFAULT]);
                CREATE QUEUE WorkQueue; CREATE SERVICE Worker ON QUEUE WorkQueue ([DEFAULT]);
                GRANT SEND ON SERVICE::Server TO public""");
        return new Shop(node);
    }

    static BranchId branch(String name) {
        return new BranchId(1, NetworkedBroker.group(name).toString().replace("-", ""), "01");
    }

    /** Begins a dialog and sends one message. */
    public static Dialog send(BrokerSession session, String to, String text) {
        Dialog dialog = session.dialog()
                .from("Client")
                .to(to)
                .inGroup(NetworkedBroker.group(text))
                .encryption(false)
                .begin();
        dialog.send("DEFAULT", text);
        return dialog;
    }

    /** Returns a dialog of the bank's with this shop's Server, once its first message, "hello", is acknowledged. */
    Dialog calledBy(NetworkedBroker bank) {
        bank.run("CREATE QUEUE BankQueue; CREATE SERVICE Bank ON QUEUE BankQueue");
        for (NetworkedBroker side : List.of(node, bank)) {
            side.run("""
                    CREATE ROUTE Away WITH ADDRESS = 'LOCAL', SERVICE_NAME = '%s';
                    CREATE ENDPOINT Door AS TCP (LISTENER_PORT = 4022, LISTENER_IP = (127.0.0.1))
                        FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                    GRANT CONNECT ON ENDPOINT::Door TO public""".formatted(side == bank ? "Server" : "Bank"));
        }
        node.connectTo(bank);
        bank.connectTo(node);
        Dialog dialog = bank.session
                .dialog()
                .from("Bank")
                .to("Server")
                .encryption(false)
                .begin();
        dialog.send("DEFAULT", "hello");
        awaitAcknowledgement(bank);
        return dialog;
    }

    static void awaitAcknowledgement(NetworkedBroker sender) {
        await().until(() ->
                sender.views().transmissionQueue().stream().findAny().isEmpty());
    }

    /** A branch that sends a text to Server, and is ready to be prepared or committed. */
    XAResource sending(String text) throws XAException {
        return node.work(branch(text), session -> send(session, "Server", text));
    }

    /** The branch "pay", which receives a message of the payee's and answers "paid". */
    XAResource paying(EndpointInfo payee) throws XAException {
        return node.work(
                branch("pay"),
                session -> session.receive("ServerQueue")
                        .onDialog(payee.handle())
                        .first()
                        .orElseThrow()
                        .dialog()
                        .send("DEFAULT", "paid"));
    }

    static void assertFails(int xaCode, ThrowingCallable call) {
        assertThatThrownBy(call).hasFieldOrPropertyWithValue("errorCode", xaCode);
    }

    /** Sends a text to Server in a local transaction, and leaves that to be committed. */
    BrokerSession aboutToSend(String text) {
        BrokerSession session = node.broker.session(null);
        session.begin();
        send(session, "Server", text);
        return session;
    }

    void listen(DialogListener listener) {
        node.broker.activate(
                ActivationOptions.parse(Map.of("queue", "WorkQueue")),
                connection -> connection.sharesDatasource() ? Narayana.transacted(listener) : listener::onDelivery);
    }

    public List<String> waitingIn(String queue) {
        return node.views().queue(queue).stream().map(MessageInfo::text).toList();
    }
}
