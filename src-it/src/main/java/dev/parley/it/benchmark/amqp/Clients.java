package dev.parley.it.benchmark.amqp;

import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.server.WildFly;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Several clients of one broker, each with a connection and a session of its own. For one thread. */
final class Clients implements AutoCloseable {
    private final List<Connection> connections = new ArrayList<>();
    private final List<Session> sessions = new ArrayList<>();

    interface Task {
        void run(Session session, int client) throws JMSException;
    }

    private Clients() {}

    /** The loss of a connection fails the tally's round. */
    static Clients open(AmqpBroker broker, int count, int sessionMode, Tally tally) throws JMSException {
        Clients clients = new Clients();
        try {
            for (int client = 0; client < count; client++) {
                Connection connection = broker.connect();
                clients.connections.add(connection);
                connection.setExceptionListener(e -> tally.fail("A connection failed: " + e));
                clients.sessions.add(connection.createSession(sessionMode));
                connection.start();
            }
            return clients;
        } catch (JMSException | RuntimeException e) {
            clients.close();
            throw e;
        }
    }

    /** Runs the task for all clients at once, and waits for them. */
    void run(Task task) throws InterruptedException {
        List<FutureTask<Session>> running = new ArrayList<>();
        for (Session session : sessions) {
            int client = running.size();
            FutureTask<Session> future = new FutureTask<>(() -> {
                task.run(session, client);
                return session;
            });
            running.add(future);
            new Thread(future, "amqp-client-" + client).start();
        }
        try {
            for (FutureTask<Session> future : running) {
                future.get(WildFly.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            }
        } catch (ExecutionException | TimeoutException e) {
            throw new IllegalStateException("An AMQP client did not finish its work", e);
        }
    }

    /** Waits for the listeners that are running. */
    @Override
    public void close() throws JMSException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}
