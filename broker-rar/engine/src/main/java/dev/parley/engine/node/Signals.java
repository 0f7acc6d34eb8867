package dev.parley.engine.node;

import dev.parley.engine.store.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Wakes the readers and other threads that wait for messages or for a change. Thread-safe.
 *
 * <p>A lost signal only causes a delay: the sweeper repeats them from stored state.
 */
public final class Signals {

    /** Called on the thread that caused the event, so it must not block. */
    public interface Listener {

        /** The service may have new messages. */
        void arrived(int service);

        /** A group of the service has become free. */
        public default void released(int service) {
            arrived(service);
        }

        /** The catalog has changed. */
        void changed();
    }

    private final Store store;
    private final Activity activity;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    public Signals(Store store, Activity activity) {
        this.store = store;
        this.activity = activity;
    }

    /** Wakes the readers of these services, on every node. */
    public void announce(Set<Integer> services) {
        if (!services.isEmpty()) {
            activity.markBusy();
        }
        services.forEach(this::arrived);
        store.announce(services);
    }

    public void subscribe(Listener listener) {
        listeners.add(listener);
    }

    public void unsubscribe(Listener listener) {
        listeners.remove(listener);
    }

    public void arrived(int service) {
        listeners.forEach(listener -> listener.arrived(service));
    }

    public void released(int service) {
        listeners.forEach(listener -> listener.released(service));
    }

    public void changed() {
        listeners.forEach(Listener::changed);
    }
}
