package dev.parley.it.benchmark.amqp;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Iterator;
import org.apache.qpid.jms.policy.JmsDefaultPrefetchPolicy;

/**
 * The kinds of round on one broker. Each returns messages per second, and fails unless every message arrives once and
 * both queues end up empty.
 */
public record AmqpRounds(AmqpBroker broker, int consumers) {
    /** Artemis would begin to page with a few times as many. */
    private static final int LARGEST_BACKLOG = 100_000;

    private static final int SENDS_PER_COMMIT = 500;

    private interface Handler {
        void handle(byte[] body) throws JMSException;
    }

    /** As many producers as consumers send synchronously, while the consumers receive. */
    public double endToEnd(int perGroup) throws JMSException, InterruptedException {
        Tally tally = Tally.inAnyOrder(perGroup);
        try (Clients receivers = Clients.open(broker, consumers, AUTO_ACKNOWLEDGE, tally);
                Clients senders = Clients.open(broker, consumers, AUTO_ACKNOWLEDGE, tally)) {
            receivers.run((session, client) -> listen(session, broker.requests(), tally, body -> {}));
            senders.run((session, client) -> sendAll(session, Payload.share(client, consumers, perGroup)));
            tally.await(perGroup * Payload.GROUPS);
        }
        return finish(tally, perGroup);
    }

    /** The consumers receive a backlog that has been committed. */
    public double drain(int wantedPerGroup) throws JMSException, InterruptedException {
        int perGroup = backlog(wantedPerGroup);
        Tally tally = load(perGroup);
        receiveAll(broker.requests(), tally, perGroup);
        return finish(tally, perGroup);
    }

    /** The consumers receive a backlog, and commit each message with a reply that has its body. */
    public double transacted(int wantedPerGroup) throws JMSException, InterruptedException {
        int perGroup = backlog(wantedPerGroup);
        Tally tally = load(perGroup);
        try (Clients repliers = Clients.open(broker, consumers, SESSION_TRANSACTED, tally)) {
            repliers.run((session, client) -> {
                MessageProducer producer = producer(session, broker.replies());
                listen(session, broker.requests(), tally, body -> {
                    producer.send(message(session, body));
                    session.commit();
                });
            });
            tally.await(perGroup * Payload.GROUPS);
        }
        Tally replies = Tally.inAnyOrder(perGroup);
        receiveAll(broker.replies(), replies, perGroup);
        double rate = finish(tally, perGroup);
        replies.check();
        return rate;
    }

    /** With less than twice what the consumers prefetch, the first of them could take it all. */
    private int backlog(int wantedPerGroup) {
        int least = 2 * JmsDefaultPrefetchPolicy.DEFAULT_QUEUE_PREFETCH * consumers;
        return Math.min(Math.max(wantedPerGroup * Payload.GROUPS, least), LARGEST_BACKLOG) / Payload.GROUPS;
    }

    /** Commits a backlog, and returns the tally that expects it. */
    private Tally load(int perGroup) throws JMSException, InterruptedException {
        Tally tally = Tally.inAnyOrder(perGroup);
        try (Clients sender = Clients.open(broker, 1, SESSION_TRANSACTED, tally)) {
            sender.run((session, client) -> sendAll(session, Payload.share(0, 1, perGroup)));
        }
        broker.awaitStored((long) perGroup * Payload.GROUPS);
        return tally;
    }

    private void sendAll(Session session, Iterator<Payload> payloads) throws JMSException {
        MessageProducer producer = producer(session, broker.requests());
        for (int sent = 1; payloads.hasNext(); sent++) {
            producer.send(message(session, payloads.next().toBytes()));
            if (session.getTransacted() && (sent % SENDS_PER_COMMIT == 0 || !payloads.hasNext())) {
                session.commit();
            }
        }
    }

    private void receiveAll(String address, Tally tally, int perGroup) throws JMSException, InterruptedException {
        try (Clients receivers = Clients.open(broker, consumers, AUTO_ACKNOWLEDGE, tally)) {
            receivers.run((session, client) -> listen(session, address, tally, body -> {}));
            tally.await(perGroup * Payload.GROUPS);
        }
    }

    /** With the consumers closed, a late duplicate is either in the tally or back in its queue. */
    private double finish(Tally tally, int perGroup) {
        tally.check();
        broker.awaitStored(0);
        return tally.rate(0, perGroup * Payload.GROUPS);
    }

    /** A message counts once it has been handled. */
    private static void listen(Session session, String address, Tally tally, Handler handler) throws JMSException {
        session.createConsumer(session.createQueue(address)).setMessageListener(message -> {
            try {
                if (message.getJMSDeliveryMode() != DeliveryMode.PERSISTENT) {
                    tally.fail("A message from " + address + " is not persistent");
                }
                byte[] body = message.getBody(byte[].class);
                handler.handle(body);
                tally.add(body);
            } catch (JMSException | RuntimeException e) {
                tally.fail("A consumer of " + address + " failed: " + e);
            }
        });
    }

    private static MessageProducer producer(Session session, String address) throws JMSException {
        MessageProducer producer = session.createProducer(session.createQueue(address));
        producer.setDeliveryMode(DeliveryMode.PERSISTENT);
        return producer;
    }

    private static Message message(Session session, byte[] body) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        return message;
    }
}
