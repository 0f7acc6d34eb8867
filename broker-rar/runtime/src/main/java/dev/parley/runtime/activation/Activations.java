package dev.parley.runtime.activation;

import dev.parley.engine.Engine;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.runtime.session.BrokerConnection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** A broker's listeners, and what they share. Thread-safe. */
public final class Activations implements AutoCloseable {

    private final Engine engine;
    private final Supplier<BrokerConnection> connections;
    private final Executor threads;
    private final Set<Activation> running = ConcurrentHashMap.newKeySet();
    private final ReaderPlaces places = new ReaderPlaces();

    public Activations(Engine engine, Supplier<BrokerConnection> connections, Executor threads) {
        this.engine = engine;
        this.connections = connections;
        this.threads = threads;
    }

    public Activation start(ActivationOptions options, ListenerEndpoint.Factory endpoints) {
        engine.lifecycle().requireOpen();
        return start(options.source(engine.catalogs()), options.maxReaders(), endpoints);
    }

    public Activation start(ReceiveSource source, int maxReaders, ListenerEndpoint.Factory endpoints) {
        engine.lifecycle().requireOpen();
        Activation activation = new Activation(this, maxReaders, source, endpoints);
        running.add(activation);
        engine.signals().subscribe(activation);
        activation.changed();
        return activation;
    }

    @Override
    public void close() {
        // All stop taking work first, so that their last deliveries finish side by side.
        running.forEach(Activation::stopReading);
        running.forEach(Activation::close);
    }

    Engine engine() {
        return engine;
    }

    BrokerConnection connect() {
        return connections.get();
    }

    Executor threads() {
        return threads;
    }

    void forget(Activation activation) {
        engine.signals().unsubscribe(activation);
        running.remove(activation);
    }

    ReaderPlaces places() {
        return places;
    }
}
