package dev.parley.jms;

import static dev.parley.testing.broker.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.TransactionInProgressRuntimeException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import jakarta.transaction.RollbackException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Under Narayana, as an XA resource or on the shared datasource. */
@Tag("every-store")
class JtaTest extends JmsTest {
    private static final Queue RECEIPTS = new ParleyQueue("receipts");

    @AfterEach
    void leaveTransaction() throws Exception {
        if (MANAGER.getTransaction() != null) {
            MANAGER.rollback();
        }
    }

    @Test
    void aReceiveAndASendFollowTheTransactionManager() throws Exception {
        XAJMSContext xa = keep(factory.createXAContext());
        JMSConsumer consumer = xa.createConsumer(ORDERS);
        send(ORDERS, "a");
        for (boolean commit : List.of(false, true)) {
            MANAGER.begin();
            enlist(xa.getXAResource());
            Message order = consumer.receive(PATIENCE);
            assertThat(order.getJMSRedelivered()).isEqualTo(commit);
            xa.createProducer().send(RECEIPTS, "committed: " + commit);
            assertRefused(TransactionInProgressRuntimeException.class, xa::commit);
            assertRefused(TransactionInProgressRuntimeException.class, xa::rollback);
            if (commit) {
                MANAGER.commit();
            } else {
                MANAGER.rollback();
            }
        }
        assertThat(drain(RECEIPTS)).containsExactly("committed: true");
        assertThat(endpoints()).isZero();
    }

    @Test
    @Tag("xa-resource")
    void twoPhasesDecideForASessionThatHasClosedMeanwhile() throws Exception {
        XAConnection connection = keep(factory.createXAConnection());
        for (boolean agreed : List.of(false, true)) {
            MANAGER.begin();
            try (XASession session = connection.createXASession()) {
                enlist(session.getXAResource());
                session.createProducer(ORDERS).send(session.createTextMessage("agreed: " + agreed));
            }
            MANAGER.getTransaction().enlistResource(new Voter(agreed));
            if (agreed) {
                MANAGER.commit();
            } else {
                assertRefused(RollbackException.class, MANAGER::commit);
            }
        }
        assertThat(drain(ORDERS)).containsExactly("agreed: true");
    }

    @Test
    void aBeanRepliesOnItsDialogInTheDeliverysTransaction() throws Exception {
        defineServices();
        AtomicInteger attempts = new AtomicInteger();
        broker.definitions().execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = ON, BACKOFF = 0)");
        activate(Map.of("destination", "Server", "destinationType", "jakarta.jms.Queue"), message -> {
            try (XAJMSContext replying = factory.createXAContext()) {
                enlist(replying.getXAResource());
                replying.createProducer()
                        .setJMSType("Reply")
                        .send(message.getJMSReplyTo(), "attempt " + attempts.incrementAndGet());
                if (attempts.get() == 1) {
                    throw new IllegalArgumentException("Not yet.");
                }
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        BrokerSession peer = nativeSession();
        Dialog dialog = peer.dialog().from("Client").to("Server").on("Talk").begin();
        dialog.send("Request", "a");
        assertThat(peer.receive("ClientQueue")
                        .waitUpTo(Duration.ofMillis(PATIENCE))
                        .messages())
                .extracting(ReceivedMessage::text)
                .containsExactly("attempt 2");
        dialog.end();
        await().until(() -> endpoints() == 0);
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aBeansDurableSubscriptionCollectsWhileItIsUndeployed() throws Exception {
        Map<String, Object> properties = Map.of(
                "destination",
                NEWS,
                "subscriptionDurability",
                "Durable",
                "subscriptionName",
                "feed",
                "messageSelector",
                "JMSPriority = 4");
        List<String> heard = new CopyOnWriteArrayList<>();
        activate(properties, message -> heard.add("too early")).close();
        context.createProducer().setPriority(9).send(NEWS, "unwanted");
        send(NEWS, "a");
        activate(properties, message -> heard.add(text(message)));
        await().until(() -> endpoints() == 0);
        assertThat(heard).containsExactly("a");
    }

    private AutoCloseable activate(Map<String, Object> properties, MessageListener listener) throws JMSException {
        ListenerSource source = new ListenerSource(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                ListenerOptions.parse(properties),
                JmsOptions.resolve(Map.of()),
                null);
        var activation = broker.activate(source.source(), 2, connection -> new ListenerEndpoint() {
            @Override
            public boolean isTransacted() {
                return true;
            }

            @Override
            public void before() throws Exception {
                MANAGER.begin();
                enlist(connection.xaResource());
            }

            @Override
            public void onDelivery(Delivery delivery) {
                source.deliver((GroupDelivery) delivery, listener);
            }

            @Override
            public void after(boolean failed) throws Exception {
                if (failed) {
                    MANAGER.rollback();
                } else {
                    MANAGER.commit();
                }
            }
        });
        return keep(() -> {
            activation.close();
            source.close();
        });
    }

    private void enlist(XAResource resource) throws Exception {
        if (!broker.connect().sharesDatasource()) {
            MANAGER.getTransaction().enlistResource(resource);
        }
    }

    /** A second resource, which makes the commit take two phases. */
    private record Voter(boolean yes) implements XAResource {
        @Override
        public int prepare(Xid xid) throws XAException {
            if (!yes) {
                throw new XAException(XAException.XA_RBROLLBACK);
            }
            return XA_OK;
        }

        @Override
        public void start(Xid xid, int flags) {}

        @Override
        public void end(Xid xid, int flags) {}

        @Override
        public void commit(Xid xid, boolean onePhase) {}

        @Override
        public void rollback(Xid xid) {}

        @Override
        public void forget(Xid xid) {}

        @Override
        public Xid[] recover(int flags) {
            return new Xid[0];
        }

        @Override
        public boolean isSameRM(XAResource other) {
            return false;
        }

        @Override
        public int getTransactionTimeout() {
            return 0;
        }

        @Override
        public boolean setTransactionTimeout(int seconds) {
            return false;
        }
    }
}
