package dev.parley.adapter;

import jakarta.resource.spi.ConnectionManager;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The connection definition for JMS. Its properties are the JMS options. */
public class JmsManagedConnectionFactory extends AbstractManagedConnectionFactory {

    /**
     * The definition for a QueueConnectionFactory. It needs a class of its own, since a server tells definitions apart
     * by class.
     */
    public static final class ForQueues extends JmsManagedConnectionFactory {
        private static final long serialVersionUID = 1L;
    }

    /** The definition for a TopicConnectionFactory. */
    public static final class ForTopics extends JmsManagedConnectionFactory {
        private static final long serialVersionUID = 1L;
    }

    private static final long serialVersionUID = 1L;

    private final ConcurrentHashMap<String, String> properties = new ConcurrentHashMap<>();

    public @Nullable String getAutoCreate() {
        return properties.get("autoCreate");
    }

    public void setAutoCreate(@Nullable String value) {
        set("autoCreate", value);
    }

    public @Nullable String getAllowedClasses() {
        return properties.get("allowedClasses");
    }

    public void setAllowedClasses(@Nullable String value) {
        set("allowedClasses", value);
    }

    public @Nullable String getClientId() {
        return properties.get("clientId");
    }

    public void setClientId(@Nullable String value) {
        set("clientId", value);
    }

    public @Nullable String getLenient() {
        return properties.get("lenient");
    }

    public void setLenient(@Nullable String value) {
        set("lenient", value);
    }

    public @Nullable String getLiteralNames() {
        return properties.get("literalNames");
    }

    public void setLiteralNames(@Nullable String value) {
        set("literalNames", value);
    }

    /** The option {@code jmsUser}, as a definition annotation names it. */
    public void setUser(@Nullable String user) {
        set("jmsUser", user);
    }

    /** As {@link #setUser}. */
    public void setPassword(@Nullable String password) {
        set("jmsPassword", password);
    }

    @Override
    public final Object createConnectionFactory(ConnectionManager pool) {
        return new JmsConnectionFactory(this, pool);
    }

    @Override
    final Map<String, String> properties() {
        return properties;
    }

    private void set(String name, @Nullable String value) {
        properties.compute(name, (unused, old) -> value);
    }
}
