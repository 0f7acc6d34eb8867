package dev.parley.it.adapter.factories;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class ContextClient implements Client {
    private final ConnectionFactory factory;
    private final Map<String, JMSConsumer> consumers = new HashMap<>();
    private JMSContext context;
    private JMSProducer producer;

    ContextClient(ConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public void send(String service, String text) {
        if (producer == null) {
            producer = context().createProducer();
        }
        producer.send(context().createQueue(service), text);
    }

    @Override
    public Optional<String> receive(String service, Duration wait) {
        JMSConsumer consumer = consumers.computeIfAbsent(
                service, name -> context().createConsumer(context().createQueue(name)));
        return Optional.ofNullable(consumer.receiveBody(String.class, wait.toMillis()));
    }

    @Override
    public void keepOnly(Kept kept) {
        if (kept != Kept.PRODUCER_AND_CONSUMER) {
            consumers.values().forEach(JMSConsumer::close);
            consumers.clear();
            producer = null;
        }
        if (kept == Kept.NOTHING && context != null) {
            context.close();
            context = null;
        }
    }

    @Override
    public void close() {
        keepOnly(Kept.NOTHING);
    }

    private JMSContext context() {
        if (context == null) {
            context = factory.createContext();
        }
        return context;
    }
}
