package dev.parley.engine.monitor;

import dev.parley.admin.ClientInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.link.PeerText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one remote client's connection reports. Thread-safe. */
public final class ClientMonitor implements AutoCloseable {
    /** A client chooses its names and selectors, and must not be able to make the views large with them. */
    private static final int LONGEST_TEXT = 1_000;

    record Identity(
            UUID id,
            String address,
            String login,
            String containerId,
            @Nullable String cipher,
            Instant connectedAt) {}

    private record Row(
            UUID id,
            String address,
            String login,
            String containerId,
            Instant connectedAt,
            Optional<String> cipher,
            long messagesSent,
            long messagesReceived,
            int producers,
            int openTransactions,
            List<ClientInfo.Consumer> consumers)
            implements ClientInfo {}

    private final PortMonitor port;
    private final Identity identity;
    private final Map<Long, ConsumerMonitor> consumers = new ConcurrentSkipListMap<>();
    private final AtomicLong lastConsumer = new AtomicLong();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();
    private final AtomicInteger producers = new AtomicInteger();
    private volatile int transactions;

    ClientMonitor(PortMonitor port, Identity identity) {
        this.port = port;
        this.identity = identity;
    }

    /** Shows a consumer until the result is closed. */
    public ConsumerMonitor attached(ConsumerMonitor.Subject subject) {
        long id = lastConsumer.incrementAndGet();
        ConsumerMonitor consumer = new ConsumerMonitor(id, subject, () -> consumers.remove(id));
        consumers.put(id, consumer);
        return consumer;
    }

    /** The client has sent a message. */
    public void sent() {
        sent.incrementAndGet();
    }

    public void sendRejected() {
        port.sendRejected();
    }

    /** The client has been given a message. */
    public void received() {
        received.incrementAndGet();
    }

    public void addProducers(int more) {
        producers.addAndGet(more);
    }

    public void transactions(int open) {
        transactions = open;
    }

    @Override
    public void close() {
        port.remove(this);
    }

    Stream<ConsumerMonitor> consumers() {
        return consumers.values().stream();
    }

    ClientInfo row(Catalog catalog) {
        return new Row(
                identity.id(),
                identity.address(),
                shown(identity.login().strip()),
                shown(identity.containerId()),
                identity.connectedAt(),
                Optional.ofNullable(identity.cipher()),
                sent.get(),
                received.get(),
                producers.get(),
                transactions,
                consumers().map(consumer -> consumer.row(catalog)).toList());
    }

    static String shown(String text) {
        return PeerText.oneLine(
                text.length() <= LONGEST_TEXT
                        ? text
                        : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "...");
    }
}
