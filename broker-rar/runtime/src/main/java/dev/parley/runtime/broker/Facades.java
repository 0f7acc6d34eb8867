package dev.parley.runtime.broker;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerConnectionFactory;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Lets Parley's other modules find the broker behind a public entry point, which does not show it. Thread-safe. */
public final class Facades {
    // The value is weak too, as a broker's listeners may refer to its facade. The facade keeps its broker alive.
    private static final Map<BrokerConnectionFactory, WeakReference<Broker>> BROKERS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Facades() {}

    public static void register(BrokerConnectionFactory facade, Broker broker) {
        BROKERS.put(facade, new WeakReference<>(broker));
    }

    public static Broker brokerOf(BrokerConnectionFactory facade) {
        return requireNonNull(
                requireNonNull(BROKERS.get(facade), "There is no broker.").get());
    }
}
