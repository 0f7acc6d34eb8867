package dev.parley.engine.node;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wakes the readers and other threads that wait for messages or for a change. Thread-safe.
 *
 * <p>A lost signal only causes a delay: the sweeper repeats them from stored state.
 */
public final class Signals {

    /** Called on the thread that caused the event, so it must not block. */
    public interface Listener {

        /**
         * The services whose signals it wants; null for all. It is asked when it subscribes, and after each {@link
         * #changed}.
         */
        default @Nullable Set<Integer> services() {
            return null;
        }

        /** The service may have new messages. */
        void arrived(int service);

        /** The service still has messages, and has probably had a signal for each of them. */
        default void stillWaiting(int service) {
            arrived(service);
        }

        /** A group of the service has become free. */
        public default void released(int service) {
            arrived(service);
        }

        /** The definitions have changed, or a mailbox of this node has a new id. */
        void changed();
    }

    private static final int ANY_SERVICE = Integer.MIN_VALUE;

    private final Store store;
    private final Activity activity;
    private final Map<Listener, Set<Integer>> subscribed = new ConcurrentHashMap<>();

    /** Its lists are immutable, and are replaced under the lock of the listener's entry in {@code subscribed}. */
    private final Map<Integer, List<Listener>> byService = new ConcurrentHashMap<>();

    private Set<Integer> repeated = Set.of();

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
        subscribed.putIfAbsent(listener, Set.of());
        index(listener);
    }

    public void unsubscribe(Listener listener) {
        subscribed.computeIfPresent(listener, (same, services) -> {
            move(listener, services, Set.of());
            return null;
        });
    }

    public void arrived(int service) {
        tell(service, listener -> listener.arrived(service));
    }

    public void released(int service) {
        tell(service, listener -> listener.released(service));
    }

    /** Repeats the signals for the services that have messages. For the sweeper alone. */
    public void repeat(Set<Integer> services) {
        for (int service : services) {
            if (repeated.contains(service) && store.hearsOfArrivals()) {
                tell(service, listener -> listener.stillWaiting(service));
            } else {
                arrived(service);
            }
        }
        repeated = services;
    }

    public void changed() {
        subscribed.keySet().forEach(this::changed);
    }

    /** As {@link #changed()}, for one listener. */
    public void changed(Listener listener) {
        // It may have missed an arrival for a service that is new to it, so it is told again after each move.
        do {
            listener.changed();
        } while (index(listener));
    }

    private void tell(int service, Consumer<Listener> signal) {
        listenersOf(service).forEach(signal);
        listenersOf(ANY_SERVICE).forEach(signal);
    }

    private List<Listener> listenersOf(int service) {
        return byService.getOrDefault(service, List.of());
    }

    /**
     * Lists a listener under the services that it wants now, and returns whether those were others. It is asked under no
     * lock, so it is asked again until the stored answer is its latest.
     */
    private boolean index(Listener listener) {
        boolean moved = false;
        while (true) {
            Set<Integer> listed = subscribed.get(listener);
            Set<Integer> wanted = requireNonNullElse(listener.services(), Set.of(ANY_SERVICE));
            if (listed == null || listed.equals(wanted)) {
                return moved;
            }
            subscribed.computeIfPresent(listener, (same, services) -> {
                move(listener, services, wanted);
                return wanted;
            });
            moved = true;
        }
    }

    private void move(Listener listener, Set<Integer> from, Set<Integer> to) {
        for (int service : to) {
            if (!from.contains(service)) {
                byService.merge(
                        service,
                        List.of(listener),
                        (old, added) ->
                                Stream.concat(old.stream(), added.stream()).toList());
            }
        }
        for (int service : from) {
            if (!to.contains(service)) {
                byService.computeIfPresent(
                        service,
                        (same, old) -> old.size() == 1
                                ? null
                                : old.stream()
                                        .filter(other -> other != listener)
                                        .toList());
            }
        }
    }
}
