package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.inbound.AbstractActivationSpec;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The activation properties of a JMS {@link MessageListener}. */
public final class JmsActivationSpec extends AbstractActivationSpec {

    private static final String DESTINATION = "destination";
    private static final String DESTINATION_LOOKUP = "destinationLookup";
    private static final String FACTORY_LOOKUP = "connectionFactoryLookup";

    public @Nullable String getDestination() {
        return properties.get("destination");
    }

    public void setDestination(@Nullable String value) {
        set("destination", value);
    }

    public @Nullable String getDestinationLookup() {
        return properties.get("destinationLookup");
    }

    public void setDestinationLookup(@Nullable String value) {
        set("destinationLookup", value);
    }

    public @Nullable String getConnectionFactoryLookup() {
        return properties.get("connectionFactoryLookup");
    }

    public void setConnectionFactoryLookup(@Nullable String value) {
        set("connectionFactoryLookup", value);
    }

    public @Nullable String getDestinationType() {
        return properties.get("destinationType");
    }

    public void setDestinationType(@Nullable String value) {
        set("destinationType", value);
    }

    public @Nullable String getMessageSelector() {
        return properties.get("messageSelector");
    }

    public void setMessageSelector(@Nullable String value) {
        set("messageSelector", value);
    }

    public @Nullable String getAcknowledgeMode() {
        return properties.get("acknowledgeMode");
    }

    public void setAcknowledgeMode(@Nullable String value) {
        set("acknowledgeMode", value);
    }

    public @Nullable String getSubscriptionDurability() {
        return properties.get("subscriptionDurability");
    }

    public void setSubscriptionDurability(@Nullable String value) {
        set("subscriptionDurability", value);
    }

    public @Nullable String getSubscriptionName() {
        return properties.get("subscriptionName");
    }

    public void setSubscriptionName(@Nullable String value) {
        set("subscriptionName", value);
    }

    public @Nullable String getClientId() {
        return properties.get("clientId");
    }

    public void setClientId(@Nullable String value) {
        set("clientId", value);
    }

    public @Nullable String getShareSubscriptions() {
        return properties.get("shareSubscriptions");
    }

    public void setShareSubscriptions(@Nullable String value) {
        set("shareSubscriptions", value);
    }

    /** Artemis's name for {@code maxReaders}. */
    public @Nullable String getMaxSession() {
        return getMaxReaders();
    }

    public void setMaxSession(@Nullable String value) {
        setMaxReaders(value);
    }

    @Override
    protected void check() {
        ActivationOptions.maxReaders(values());
        try {
            JmsSelectors.parse(getMessageSelector());
        } catch (JMSException e) {
            throw refusal("messageSelector", "is refused.", e);
        }
    }

    @Override
    protected List<Method> listenerMethods(Class<?> bean) {
        return List.of(MessageListener.class.getMethods());
    }

    @Override
    protected Starter starter(Class<?> bean) {
        JmsOptions options = values().text(FACTORY_LOOKUP)
                .map(name ->
                        lookUp(FACTORY_LOOKUP, name, JmsConnectionFactory.class).options())
                .orElseGet(() -> JmsOptions.resolve(SubsystemSettings.forJms(Map.of())));
        Map<String, @Nullable Object> standard =
                new HashMap<>(without(DESTINATION_LOOKUP, FACTORY_LOOKUP, "maxReaders"));
        standard.putIfAbsent("clientId", options.clientId());
        destination().ifPresent(found -> standard.put(DESTINATION, found));
        ListenerOptions listener = ListenerOptions.parse(standard);
        int maxReaders = ActivationOptions.maxReaders(values());
        return (broker, endpoints) -> {
            ListenerSource source = open(broker, listener, options, bean);
            Activation activation = broker.activate(
                    source.source(),
                    maxReaders,
                    endpoints.apply(
                            (target, delivery) -> source.deliver((GroupDelivery) delivery, (MessageListener) target)));
            return () -> {
                try (source) {
                    activation.close();
                }
            };
        };
    }

    /** Older beans give a JNDI name as their {@code destination}. Any other text there is the destination's own name. */
    private Optional<Destination> destination() {
        return values().text(DESTINATION_LOOKUP)
                .map(name -> lookUpDestination(DESTINATION_LOOKUP, name))
                .or(() -> values().text(DESTINATION)
                        .filter(name -> name.startsWith("java:"))
                        .map(name -> lookUpDestination(DESTINATION, name)));
    }

    private Destination lookUpDestination(String property, String name) {
        Destination found = lookUp(property, name, Destination.class);
        try {
            Destinations.nameOf(found);
            return found;
        } catch (JMSException e) {
            throw refusal(property, "is " + name + ", which cannot be used.", e);
        }
    }

    private BrokerException refusal(String property, String problem, JMSException cause) {
        return values().wrong(
                        property,
                        problem + " " + String.valueOf(cause.getMessage()).replaceFirst("\\.$", ""));
    }

    @SuppressWarnings("BanJNDI") // The name is the application's own.
    private <T> T lookUp(String property, String name, Class<T> type) {
        try {
            Object found = InitialContext.doLookup(name.strip());
            if (!type.isInstance(found)) {
                throw values().wrong(property, "is %s, which is not Parley's %s".formatted(name, type.getSimpleName()));
            }
            return type.cast(found);
        } catch (NamingException e) {
            throw values().wrong(
                            property,
                            "is %s, which cannot be looked up: %s. Define it, or correct the name".formatted(name, e));
        }
    }

    private static ListenerSource open(Broker broker, ListenerOptions listener, JmsOptions options, Class<?> bean) {
        try {
            return new ListenerSource(
                    new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                    listener,
                    options,
                    bean.getClassLoader());
        } catch (JMSException e) {
            // The broker's own exception is rethrown, since an activation that met an outage is retried by that type.
            throw e.getCause() instanceof BrokerException cause
                    ? cause
                    : new BrokerException(BrokerException.CONFIGURATION, String.valueOf(e.getMessage()), e);
        }
    }
}
