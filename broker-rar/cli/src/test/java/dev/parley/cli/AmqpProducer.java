package dev.parley.cli;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** Sends numbered messages, and repeats each until it is accepted. */
final class AmqpProducer implements AmqpClients.Client {
    private final AmqpLedger ledger;
    private final String name;
    private final int groups;
    private final boolean deduplicated;
    private int next;
    private volatile boolean finishing;
    private volatile boolean finished;

    /** With no {@code groups}, its messages are in none. */
    AmqpProducer(AmqpLedger ledger, String name, int groups, boolean deduplicated) {
        this.ledger = ledger;
        this.name = name;
        this.groups = groups;
        this.deduplicated = deduplicated;
    }

    @Override
    public void run(Connection connection, BooleanSupplier intact) throws JMSException, InterruptedException {
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        MessageProducer producer = session.createProducer(session.createQueue(ledger.queue));
        // It ends only after an accepted send, so that none stays in doubt.
        do {
            ledger.awaitRoom();
            String id = name + "-" + next;
            producer.send(message(session, id));
            ledger.accepted(id);
            next++;
        } while (!finishing);
        finished = true;
        new CountDownLatch(1).await();
    }

    void finish() {
        finishing = true;
        BrokerProcesses.patiently().until(() -> finished);
    }

    private Message message(Session session, String id) throws JMSException {
        Message message = session.createTextMessage(id);
        if (groups > 0) {
            message.setStringProperty("JMSXGroupID", name + next % groups);
            message.setIntProperty("position", next / groups);
        }
        if (deduplicated) {
            message.setStringProperty("JMS_SSB_DeduplicationKey", id);
        }
        return message;
    }
}
