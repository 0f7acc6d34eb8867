package dev.parley.runtime.activation;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.node.Signals;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.runtime.session.BrokerConnection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A broker's listeners, and what they share. Thread-safe. */
public final class Activations implements AutoCloseable {

    private final Lifecycle lifecycle;
    private final Catalogs catalogs;
    private final Signals signals;
    private final QueueMonitors monitors;
    private final Mailboxes mailboxes;
    private final BodyBudget bodies;
    private final BooleanSupplier paused;
    private final Supplier<BrokerConnection> connections;
    private final Executor threads;
    private final Set<Activation> running = ConcurrentHashMap.newKeySet();
    private final ReaderPlaces places = new ReaderPlaces();

    /** No reader starts while {@code paused} is true. */
    public Activations(
            Lifecycle lifecycle,
            Catalogs catalogs,
            Signals signals,
            QueueMonitors monitors,
            Mailboxes mailboxes,
            BodyBudget bodies,
            BooleanSupplier paused,
            Supplier<BrokerConnection> connections,
            Executor threads) {
        this.lifecycle = lifecycle;
        this.catalogs = catalogs;
        this.signals = signals;
        this.monitors = monitors;
        this.mailboxes = mailboxes;
        this.bodies = bodies;
        this.paused = paused;
        this.connections = connections;
        this.threads = threads;
    }

    public Activation start(ActivationOptions options, ListenerEndpoint.Factory endpoints) {
        lifecycle.requireOpen();
        return start(options.source(catalogs), options.maxReaders(), endpoints);
    }

    public Activation start(ReceiveSource source, int maxReaders, ListenerEndpoint.Factory endpoints) {
        lifecycle.requireOpen();
        Activation activation = new Activation(this, maxReaders, source, endpoints);
        running.add(activation);
        signals.subscribe(activation);
        signals.changed(activation);
        return activation;
    }

    @Override
    public void close() {
        // All stop taking work first, so that their last deliveries finish side by side.
        running.forEach(Activation::stopReading);
        running.forEach(Activation::close);
    }

    Catalog catalog() {
        return catalogs.current();
    }

    QueueMonitors monitors() {
        return monitors;
    }

    /** The same source, unless it reads a mailbox that this node has had to create again. */
    ReceiveSource follow(ReceiveSource source) {
        return mailboxes.follow(source);
    }

    BodyBudget bodies() {
        return bodies;
    }

    boolean isPaused() {
        return paused.getAsBoolean();
    }

    BrokerConnection connect() {
        return connections.get();
    }

    Executor threads() {
        return threads;
    }

    void forget(Activation activation) {
        signals.unsubscribe(activation);
        running.remove(activation);
    }

    ReaderPlaces places() {
        return places;
    }
}
