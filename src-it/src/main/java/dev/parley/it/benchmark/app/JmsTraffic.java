package dev.parley.it.benchmark.app;

import jakarta.enterprise.context.Dependent;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sends JMS requests with a {@code JMSXGroupID}, which keeps each group in order. */
@Dependent
public class JmsTraffic implements Traffic {
    private static final int MOST_REPLIES = 2000;

    private final ConnectionFactory factory = Settings.lookUp("plainFactory", ConnectionFactory.class);
    private final Queue requests = Settings.lookUp("requests", Queue.class);

    private interface Call<T> {
        T run() throws JMSException;
    }

    private interface Step {
        void run() throws JMSException;
    }

    @Override
    public Feed feed() {
        Connection connection = get(factory::createConnection);
        Session session = get(() -> connection.createSession(Session.SESSION_TRANSACTED));
        MessageProducer producer = get(() -> session.createProducer(requests));
        return new Feed() {
            @Override
            public void send(Payload request) {
                run(() -> {
                    BytesMessage message = session.createBytesMessage();
                    message.setStringProperty("JMSXGroupID", "group" + request.group());
                    message.writeBytes(request.toBytes());
                    producer.send(message);
                });
            }

            @Override
            public void commit() {
                run(session::commit);
            }

            @Override
            public void close() {
                run(connection::close);
            }
        };
    }

    @Override
    public List<byte[]> replies(Duration wait) {
        return get(() -> {
            try (Connection connection = factory.createConnection()) {
                Session session = connection.createSession(Session.SESSION_TRANSACTED);
                MessageConsumer consumer = session.createConsumer(Settings.lookUp("replies", Queue.class));
                connection.start();
                List<byte[]> bodies = new ArrayList<>();
                for (Message reply = consumer.receive(wait.toMillis());
                        reply != null;
                        reply = bodies.size() < MOST_REPLIES ? consumer.receive(20) : null) {
                    bodies.add(reply.getBody(byte[].class));
                }
                session.commit();
                return bodies;
            }
        });
    }

    private static <T> T get(Call<T> call) {
        try {
            return call.run();
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void run(Step step) {
        get(() -> {
            step.run();
            return step;
        });
    }
}
