package dev.parley.it.adapter.factories;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class JmsClient implements Client {
    private final Connection connection;
    private final int mode;
    private final Map<String, MessageProducer> producers = new HashMap<>();
    private final Map<String, MessageConsumer> consumers = new HashMap<>();
    private Session session;

    JmsClient(ConnectionFactory factory, int mode) throws JMSException {
        this.mode = mode;
        connection = factory.createConnection();
        connection.start();
    }

    @Override
    public void send(String service, String text) throws JMSException {
        if (!producers.containsKey(service)) {
            producers.put(service, session().createProducer(session().createQueue(service)));
        }
        producers.get(service).send(session().createTextMessage(text));
    }

    @Override
    public Optional<String> receive(String service, Duration wait) throws JMSException {
        if (!consumers.containsKey(service)) {
            consumers.put(service, session().createConsumer(session().createQueue(service)));
        }
        MessageConsumer consumer = consumers.get(service);
        Message message = wait.isZero() ? consumer.receiveNoWait() : consumer.receive(wait.toMillis());
        return message == null ? Optional.empty() : Optional.of(message.getBody(String.class));
    }

    @Override
    public void commitOwnWork() throws JMSException {
        if (mode == Session.SESSION_TRANSACTED) {
            session().commit();
        }
    }

    @Override
    public void keepOnly(Kept kept) throws JMSException {
        if (kept != Kept.PRODUCER_AND_CONSUMER) {
            for (MessageProducer producer : producers.values()) {
                producer.close();
            }
            for (MessageConsumer consumer : consumers.values()) {
                consumer.close();
            }
            producers.clear();
            consumers.clear();
        }
        if (kept == Kept.NOTHING && session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }

    private Session session() throws JMSException {
        if (session == null) {
            session = connection.createSession(mode);
        }
        return session;
    }
}
