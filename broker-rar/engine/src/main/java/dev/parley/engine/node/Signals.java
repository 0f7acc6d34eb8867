package dev.parley.engine.node;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Tells those who wait that it is worth looking again. Thread-safe.
 *
 * <p>Signals only make things prompt: the sweeper repeats them from stored state.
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

    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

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
