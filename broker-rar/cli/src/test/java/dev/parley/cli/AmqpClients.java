package dev.parley.cli;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Clients of Qpid JMS, each on a thread of its own, which connect again after a fault. */
final class AmqpClients implements AutoCloseable {
    static final String LOGIN =
            "CREATE LOGIN app WITH PASSWORD = 'app' CREATE USER app FOR LOGIN app GRANT CONTROL TO app";

    interface Client {
        /** Works until the connection fails or the thread is interrupted. {@code intact} turns false before a fault. */
        void run(Connection connection, BooleanSupplier intact) throws JMSException, InterruptedException;
    }

    interface Fault {
        void cause() throws IOException;
    }

    private final JmsConnectionFactory factory;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Exception> unexplained = new CopyOnWriteArrayList<>();

    /** No client connects during a fault, so each fault ends exactly the connections that are older. */
    private final ReadWriteLock connecting = new ReentrantReadWriteLock(true);

    private volatile int faults;

    AmqpClients(int port) {
        factory = new JmsConnectionFactory("app", "app", "amqp://127.0.0.1:" + port + "?jms.prefetchPolicy.all=10");
    }

    void start(Client client) {
        threads.execute(() -> {
            while (!threads.isShutdown()) {
                connectAndRun(client);
            }
        });
    }

    /** The fault must end every connection, and leave the broker ready. */
    void suffer(Fault fault) throws IOException {
        connecting.writeLock().lock();
        try {
            faults = faults + 1;
            fault.cause();
        } finally {
            connecting.writeLock().unlock();
        }
    }

    /** The failures on connections that no fault had reached. */
    List<Exception> unexplained() {
        return unexplained;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        BrokerProcesses.patiently().until(threads::isTerminated);
    }

    private void connectAndRun(Client client) {
        connecting.readLock().lock();
        int before = faults;
        BooleanSupplier intact = () -> faults == before && !threads.isShutdown();
        try (Connection connection = connectAndUnlock()) {
            client.run(connection, intact);
        } catch (JMSException | InterruptedException | RuntimeException e) {
            if (intact.getAsBoolean()) {
                unexplained.add(e);
            }
        }
    }

    private Connection connectAndUnlock() throws JMSException {
        try {
            Connection connection = factory.createConnection();
            connection.start();
            return connection;
        } finally {
            connecting.readLock().unlock();
        }
    }
}
