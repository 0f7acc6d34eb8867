package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The activation properties of a JMS {@link MessageListener}. */
public final class JmsActivationSpec extends JmsArtemisProperties {

    private static final Logger LOG = LoggerFactory.getLogger(JmsActivationSpec.class);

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

    /** Artemis's other spelling of {@code clientId}. */
    public void setClientID(@Nullable String value) {
        setClientId(value);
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
        refuseUnsupported();
        ActivationOptions.maxReaders(values());
        try {
            JmsSelectors.parse(getMessageSelector());
        } catch (JMSException e) {
            throw JmsLookups.refusal(values(), "messageSelector", "is refused.", e);
        }
    }

    @Override
    protected List<Method> listenerMethods(Class<?> bean) {
        return List.of(MessageListener.class.getMethods());
    }

    @Override
    protected Starter starter(Class<?> bean) {
        refuseUnsupported();
        JmsLookups lookups = new JmsLookups(values());
        JmsOptions inherited = lookups.options();
        JmsOptions options = allowedClasses().map(inherited::withAllowedClasses).orElse(inherited);
        Optional<Destination> bound = lookups.destination(usesJndi());
        ListenerOptions named = listener(bound, options);
        Optional<ListenerOptions> fallback = values().text(JmsLookups.DESTINATION)
                .filter(name -> bound.isEmpty() && usesJndi())
                .flatMap(lookups::byLastPart)
                .map(last -> listener(Optional.of(last), options));
        int maxReaders = ActivationOptions.maxReaders(values());
        if (asksForLocalTransaction()) {
            LOG.warn(
                    "{} sets 'useLocalTx', but Parley receives in the container's transaction if there is one. A delivery that is marked for rollback therefore comes again. Remove the property.",
                    bean.getName());
        }
        return (broker, endpoints) -> {
            JmsBroker jms = JmsServer.INSTANCE.jmsOn(broker);
            // What the store already holds under the whole name keeps its listener.
            ListenerOptions listener =
                    fallback.filter(unused -> !jms.holds(named.address())).orElse(named);
            ListenerSource source = open(jms, listener, options, bean);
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

    private ListenerOptions listener(Optional<Destination> destination, JmsOptions options) {
        Map<String, @Nullable Object> standard =
                new HashMap<>(without(JmsLookups.DESTINATION_LOOKUP, JmsLookups.FACTORY_LOOKUP, "maxReaders"));
        standard.putIfAbsent("clientId", options.clientId());
        destination.ifPresent(found -> standard.put(JmsLookups.DESTINATION, found));
        return ListenerOptions.parse(standard);
    }

    private ListenerSource open(JmsBroker broker, ListenerOptions listener, JmsOptions options, Class<?> bean) {
        try {
            return new ListenerSource(broker, listener, options, bean.getClassLoader(), login().orElse(null));
        } catch (JMSException e) {
            // The broker's own exception is rethrown, since an activation that met an outage is retried by that type.
            throw e.getCause() instanceof BrokerException cause
                    ? cause
                    : new BrokerException(BrokerException.CONFIGURATION, String.valueOf(e.getMessage()), e);
        }
    }
}
