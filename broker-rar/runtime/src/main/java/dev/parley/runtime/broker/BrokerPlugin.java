package dev.parley.runtime.broker;

import dev.parley.runtime.config.Settings;
import java.util.concurrent.Executor;

/** A service that runs beside a broker. {@link Brokers#serve} finds it with {@link java.util.ServiceLoader}. */
public interface BrokerPlugin {

    /**
     * Called once the broker is open. If it throws, the broker is closed again.
     *
     * @return what stops it, which is run before the broker closes
     */
    Runnable start(Broker broker, Executor threads, Settings settings);
}
