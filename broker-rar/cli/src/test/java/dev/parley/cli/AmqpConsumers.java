package dev.parley.cli;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;

/** The two kinds of consumer, which tell a ledger what they get. */
final class AmqpConsumers {
    static final String REPLIES = "replies";

    private static final int MOST_IN_TRANSACTION = 3;

    private AmqpConsumers() {}

    /** A listener, since {@code receive} would acknowledge a message before the ledger has it. */
    static AmqpClients.Client acknowledging(AmqpLedger ledger) {
        return (connection, intact) -> listen(ledger, connection, intact);
    }

    /** Answers each request with its own text, in the transaction that receives it. */
    static AmqpClients.Client replying(AmqpLedger ledger) {
        return (connection, intact) -> reply(ledger, connection, intact);
    }

    private static void listen(AmqpLedger ledger, Connection connection, BooleanSupplier intact)
            throws JMSException, InterruptedException {
        BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
        connection.setExceptionListener(failures::add);
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        MessageProducer unheard = session.createProducer(session.createTopic("unheard"));
        session.createConsumer(session.createQueue(ledger.queue)).setMessageListener(message -> {
            try {
                ledger.received(message, intact);
                // This round trip gives the broker the time to hand the group to a second consumer.
                unheard.send(session.createMessage());
            } catch (JMSException e) {
                failures.add(e);
            } finally {
                ledger.letGo(intact);
            }
        });
        throw failures.take();
    }

    private static void reply(AmqpLedger ledger, Connection connection, BooleanSupplier intact) throws JMSException {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        MessageProducer replies = session.createProducer(session.createQueue(REPLIES));
        MessageConsumer requests = session.createConsumer(session.createQueue(ledger.queue));
        // Null comes only once the connection is closed.
        for (Message request = requests.receive(); request != null; request = requests.receive()) {
            for (int count = 1; request != null; count++) {
                ledger.received(request, intact);
                replies.send(session.createTextMessage(request.getBody(String.class)));
                request = count < MOST_IN_TRANSACTION ? requests.receiveNoWait() : null;
            }
            ledger.letGo(intact);
            session.commit();
        }
    }
}
