package dev.parley.it.benchmark.app;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;

/**
 * Requests and replies over JMS, where each reply is picked by its correlation id from a queue that holds other messages.
 * One thread plays both sides, so a round trip is three commits.
 */
@WebServlet({"/fill", "/exchange"})
public class CorrelationServlet extends HttpServlet {
    private static final int SENDS_PER_COMMIT = 1000;
    private static final long PATIENCE_MILLIS = 60_000;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int count = Integer.parseInt(request.getParameter("n"));
        ConnectionFactory factory = Settings.lookUp("plainFactory", ConnectionFactory.class);
        Queue replies = Settings.lookUp("replies", Queue.class);
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            connection.start();
            if (request.getServletPath().equals("/fill")) {
                fill(session, replies, count);
            } else {
                response.getWriter().print(exchange(session, replies, count));
            }
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void fill(Session session, Queue replies, int count) throws JMSException {
        MessageProducer producer = session.createProducer(replies);
        for (int sent = 1; sent <= count; sent++) {
            producer.send(message(session, UUID.randomUUID().toString(), "for another requester"));
            if (sent % SENDS_PER_COMMIT == 0) {
                session.commit();
            }
        }
        session.commit();
    }

    /** Returns the round trips in a second. */
    private static double exchange(Session session, Queue replies, int count) throws JMSException {
        Queue requests = Settings.lookUp("requests", Queue.class);
        MessageProducer requester = session.createProducer(requests);
        MessageProducer replier = session.createProducer(replies);
        MessageConsumer server = session.createConsumer(requests);
        long start = System.nanoTime();
        for (int number = 0; number < count; number++) {
            String id = UUID.randomUUID().toString();
            requester.send(message(session, id, "request " + number));
            session.commit();
            Message request = next(server, "request " + number);
            replier.send(message(session, request.getJMSCorrelationID(), "reply " + number));
            session.commit();
            try (MessageConsumer selecting = session.createConsumer(replies, "JMSCorrelationID = '" + id + "'")) {
                next(selecting, "reply " + number);
                session.commit();
            }
        }
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static Message message(Session session, String correlationId, String text) throws JMSException {
        Message message = session.createTextMessage(text);
        message.setJMSCorrelationID(correlationId);
        return message;
    }

    private static Message next(MessageConsumer consumer, String expected) throws JMSException {
        Message message = consumer.receive(PATIENCE_MILLIS);
        if (message == null || !expected.equals(message.getBody(String.class))) {
            throw new IllegalStateException("Expected '" + expected + "', but received " + message);
        }
        return message;
    }
}
