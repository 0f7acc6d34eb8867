package dev.parley.adapter.inbound;

import dev.parley.BrokerException;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.config.NamedValues;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message-driven bean's activation properties. They are kept as text, so that an error can quote a bad one. */
public abstract class AbstractActivationSpec implements ActivationSpec {

    /** Starts the deliveries to a bean, and returns the action that stops them. */
    public interface Starter {
        Runnable start(Broker broker, Function<BeanEndpoint.Call, ListenerEndpoint.Factory> endpoints);
    }

    private static final String TIMEOUT = "transactionTimeout";

    protected final Map<String, String> properties = new HashMap<>();
    private @Nullable ResourceAdapter adapter;

    protected AbstractActivationSpec() {}

    public @Nullable String getMaxReaders() {
        return properties.get("maxReaders");
    }

    public void setMaxReaders(@Nullable String value) {
        set("maxReaders", value);
    }

    public @Nullable String getTransactionTimeout() {
        return properties.get("transactionTimeout");
    }

    public void setTransactionTimeout(@Nullable String value) {
        set("transactionTimeout", value);
    }

    @Override
    public final void validate() throws InvalidPropertyException {
        try {
            check();
            timeout();
        } catch (BrokerException e) {
            // If this cannot fail the deployment, the activation that follows reports the error, with the bean's name.
            if (ListenerRefusals.canFailDeployment()) {
                throw new InvalidPropertyException(e.getMessage(), e);
            }
        }
    }

    @Override
    public final @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public final void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public final String toString() {
        return "Parley activation " + properties;
    }

    /** Checks the properties as far as that is possible without a broker and without JNDI. */
    protected abstract void check();

    /** The bean's methods that get messages. */
    protected abstract List<Method> listenerMethods(Class<?> bean);

    /** Whether one delivery can call several of the bean's methods. */
    protected boolean callsSeveralMethods() {
        return false;
    }

    /** Called on the deployment's thread, which alone can look up the application's names. */
    protected abstract Starter starter(Class<?> bean);

    /** In seconds; 0 leaves the server's default. */
    final int timeout() {
        return values().number(TIMEOUT, 0, 0, Integer.MAX_VALUE);
    }

    protected final NamedValues values() {
        return new NamedValues("activation property", properties.keySet(), properties);
    }

    protected final Map<String, String> without(String... names) {
        Map<String, String> rest = new HashMap<>(properties);
        rest.remove(TIMEOUT);
        Stream.of(names).forEach(rest::remove);
        return rest;
    }

    protected final void set(String name, @Nullable String value) {
        properties.compute(name, (unused, old) -> value);
    }
}
