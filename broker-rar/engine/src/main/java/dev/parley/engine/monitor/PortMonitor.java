package dev.parley.engine.monitor;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a port for remote clients reports to the {@link ClientRegistry}. Thread-safe. */
public final class PortMonitor implements AutoCloseable {
    private final InstantSource clock;
    private final IntSupplier waiting;
    private final Consumer<PortMonitor> onClose;
    private final Set<ClientMonitor> clients = ConcurrentHashMap.newKeySet();
    private final AtomicLong failedSignOns = new AtomicLong();
    private final AtomicLong refusedConnections = new AtomicLong();
    private final AtomicLong rejectedSends = new AtomicLong();

    PortMonitor(InstantSource clock, IntSupplier waiting, Consumer<PortMonitor> onClose) {
        this.clock = clock;
        this.waiting = waiting;
        this.onClose = onClose;
    }

    /** Shows a client until the result is closed. {@code cipher} is null for clear text. */
    public ClientMonitor connected(UUID id, String address, String login, String containerId, @Nullable String cipher) {
        ClientMonitor client = new ClientMonitor(
                this,
                new ClientMonitor.Identity(
                        id, address, login, containerId, cipher, Instant.ofEpochMilli(clock.millis())));
        clients.add(client);
        return client;
    }

    public void signOnFailed() {
        failedSignOns.incrementAndGet();
    }

    public void connectionRefused() {
        refusedConnections.incrementAndGet();
    }

    @Override
    public void close() {
        onClose.accept(this);
    }

    void sendRejected() {
        rejectedSends.incrementAndGet();
    }

    void remove(ClientMonitor client) {
        clients.remove(client);
    }

    Stream<ClientMonitor> clients() {
        return clients.stream();
    }

    int waiting() {
        return waiting.getAsInt();
    }

    long failedSignOns() {
        return failedSignOns.get();
    }

    long refusedConnections() {
        return refusedConnections.get();
    }

    long rejectedSends() {
        return rejectedSends.get();
    }
}
