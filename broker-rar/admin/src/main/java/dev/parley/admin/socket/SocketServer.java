package dev.parley.admin.socket;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the clients of a store's socket. It has its own threads, because an operator must get in when the server's
 * pool is exhausted, and because it stops commands by interrupting them. Thread-safe.
 */
public final class SocketServer implements AutoCloseable {

    /** What is done for each client. */
    public interface Service {
        void serve(SocketClient client) throws IOException;
    }

    /** The kind of the one frame that a client gets when there are too many. Its first word is the reason. */
    public static final String BUSY = "busy";

    private static final int MOST_CLIENTS = 64;
    private static final Logger LOG = LoggerFactory.getLogger(SocketServer.class);
    private static final int SECONDS_TO_CLOSE = 10;

    private final SocketFile file;
    private final ServerSocketChannel channel;
    private final Service service;
    private final Thread acceptor = thread("parley-socket", this::acceptAll);
    private final Set<Thread> clientThreads = ConcurrentHashMap.newKeySet();

    private SocketServer(SocketFile file, Service service) throws IOException {
        this.file = file;
        this.service = service;
        channel = file.listen();
    }

    /**
     * Starts listening. If the socket cannot be created, that is logged and the result is empty: the broker runs
     * without it.
     */
    public static Optional<SocketServer> start(SocketFile file, Service service) {
        try {
            SocketServer server = new SocketServer(file, service);
            server.acceptor.start();
            return Optional.of(server);
        } catch (IOException | UnsupportedOperationException e) {
            LOG.warn(
                    "The socket {} cannot be made, so parley-cli can use this store only while the broker is stopped: {}",
                    file.path(),
                    e.toString());
            return Optional.empty();
        }
    }

    /** Interrupts what is being done for clients, and waits for that to end. */
    @Override
    public void close() throws IOException {
        channel.close();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_CLOSE);
        end(acceptor, deadline);
        clientThreads.forEach(Thread::interrupt);
        clientThreads.forEach(serving -> end(serving, deadline));
        Files.deleteIfExists(file.path());
    }

    private void acceptAll() {
        while (channel.isOpen()) {
            try {
                FrameChannel connection = new FrameChannel(channel.accept());
                clientThreads.removeIf(old -> !old.isAlive());
                if (clientThreads.size() < MOST_CLIENTS) {
                    Thread serving = thread("parley-command", () -> serve(connection));
                    clientThreads.add(serving);
                    serving.start();
                } else {
                    reject(connection);
                }
            } catch (IOException e) {
                if (channel.isOpen()) {
                    LOG.warn("The socket {} could not accept a client, and is tried again.", file.path(), e);
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
            }
        }
    }

    private void reject(FrameChannel connection) {
        try (connection) {
            connection.send(new FrameChannel.Frame(
                    BUSY,
                    "The broker is running its limit of " + MOST_CLIENTS
                            + " commands. Wait for one to end, or close a shell."));
        } catch (IOException e) {
            LOG.debug("A client of {} has gone.", file.path(), e);
        }
    }

    private void serve(FrameChannel connection) {
        SocketClient client = new SocketClient(connection);
        Thread serving = Thread.currentThread();
        Thread watcher = thread("parley-command-watch", () -> watch(client, serving));
        try (connection) {
            watcher.start();
            service.serve(client);
        } catch (IOException e) {
            LOG.debug("A client of {} has gone.", file.path(), e);
        } finally {
            end(watcher, System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_CLOSE));
        }
    }

    private static void watch(SocketClient client, Thread serving) {
        try {
            client.watch();
        } catch (ProtocolException e) {
            LOG.warn("A command line is cut off. {}", e.getMessage());
        } catch (IOException | InterruptedException e) {
            LOG.trace("A connection has ended.", e);
        } finally {
            serving.interrupt();
        }
    }

    /** Interrupts a thread and waits for it, even if the caller is interrupted too. */
    private static void end(Thread thread, long deadline) {
        thread.interrupt();
        boolean interrupted = false;
        while (thread.isAlive() && deadline - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (thread.isAlive()) {
            LOG.warn("The thread {} is still busy with a statement, and ends after it.", thread.getName());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.setContextClassLoader(SocketServer.class.getClassLoader());
        return thread;
    }
}
