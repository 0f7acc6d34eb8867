package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.config.NamedValues;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message-driven bean's activation properties. They are kept as text, so that an error can quote a bad one. */
public final class DialogActivationSpec implements ActivationSpec {

    private static final String TIMEOUT = "transactionTimeout";

    private final Map<String, String> properties = new HashMap<>();
    private @Nullable String transactionTimeout;
    private @Nullable ResourceAdapter adapter;

    public @Nullable String getQueue() {
        return properties.get("queue");
    }

    public void setQueue(String queue) {
        properties.put("queue", queue);
    }

    public @Nullable String getContracts() {
        return properties.get("contracts");
    }

    public void setContracts(String names) {
        properties.put("contracts", names);
    }

    public @Nullable String getMaxReaders() {
        return properties.get("maxReaders");
    }

    public void setMaxReaders(String count) {
        properties.put("maxReaders", count);
    }

    public @Nullable String getMaxMessages() {
        return properties.get("maxMessages");
    }

    public void setMaxMessages(String count) {
        properties.put("maxMessages", count);
    }

    public @Nullable String getTransactionTimeout() {
        return transactionTimeout;
    }

    public void setTransactionTimeout(String seconds) {
        transactionTimeout = seconds;
    }

    @Override
    public void validate() throws InvalidPropertyException {
        try {
            options();
            timeout();
        } catch (BrokerException e) {
            // Otherwise the activation that follows reports it, with the bean's name.
            if (ListenerRefusals.canFailDeployment()) {
                throw new InvalidPropertyException(e.getMessage(), e);
            }
        }
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public String toString() {
        return "Parley activation " + properties;
    }

    ActivationOptions options() {
        return ActivationOptions.parse(properties);
    }

    /** In seconds; 0 leaves the server's default. */
    int timeout() {
        Map<String, String> given = transactionTimeout == null ? Map.of() : Map.of(TIMEOUT, transactionTimeout);
        return new NamedValues("activation property", Set.of(TIMEOUT), given).number(TIMEOUT, 0, 0, Integer.MAX_VALUE);
    }
}
