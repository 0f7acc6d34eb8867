package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.config.NamedValues;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Finds the destination and the factory that a bean's activation properties name. Use it on the deployment's thread. */
record JmsLookups(NamedValues values, JmsServer server, Names names) {

    static final String DESTINATION = "destination";
    static final String DESTINATION_LOOKUP = "destinationLookup";
    static final String FACTORY_LOOKUP = "connectionFactoryLookup";

    /** The names in JNDI. */
    interface Names {
        Object lookUp(String name) throws NamingException;
    }

    @SuppressWarnings("BanJNDI") // The names are the application's own.
    JmsLookups(NamedValues values) {
        this(values, JmsServer.INSTANCE, InitialContext::doLookup);
    }

    JmsOptions options() {
        Optional<String> name = values.text(FACTORY_LOOKUP);
        if (name.isEmpty()) {
            return JmsOptions.resolve(SubsystemSettings.forJms(Map.of()));
        }
        try {
            Object found = names.lookUp(name.get().strip());
            if (found instanceof JmsSubsystemFactory factory) {
                return factory.options();
            }
            if (found instanceof JmsConnectionFactory factory) {
                return factory.options();
            }
            throw values.wrong(FACTORY_LOOKUP, "is " + name.get() + ", which is not Parley's JmsConnectionFactory");
        } catch (NamingException e) {
            throw unbound(FACTORY_LOOKUP, name.get(), e);
        }
    }

    /** Empty if the property {@code destination} is the destination's own name, or is missing. */
    Optional<Destination> destination(boolean useJndi) {
        return values.text(DESTINATION_LOOKUP)
                .map(name -> required(DESTINATION_LOOKUP, name))
                .or(() -> values.text(DESTINATION)
                        .filter(name -> name.startsWith("java:"))
                        .map(name -> required(DESTINATION, name)))
                .or(() -> values.text(DESTINATION).filter(name -> useJndi).flatMap(this::ifBound));
    }

    /**
     * Artemis takes a name that is not in JNDI to mean its last part. Parley's own names often have slashes, so here the
     * server must define that part, and not the whole name.
     */
    Optional<Destination> byLastPart(String name) {
        String last = name.substring(name.lastIndexOf('/') + 1).strip();
        boolean topic = wants("Topic");
        return server.declares(last, topic) && !server.declares(name, topic)
                ? Optional.of(topic ? new ParleyTopic(last) : new ParleyQueue(last))
                : Optional.empty();
    }

    private Destination required(String property, String name) {
        try {
            if (!(names.lookUp(name.strip()) instanceof Destination found)) {
                throw values.wrong(property, "is " + name + ", which is not Parley's Destination");
            }
            Destinations.nameOf(found);
            return found;
        } catch (NamingException e) {
            return byLastPart(name).orElseThrow(() -> unbound(property, name, e));
        } catch (JMSException e) {
            throw refusal(values, property, "is " + name + ", which cannot be used.", e);
        }
    }

    /** Only Parley's own objects count, so that binding another provider's does not move a bean to another queue. */
    private Optional<Destination> ifBound(String name) {
        // A service's name is often a URL, for which JNDI would contact the host.
        if (name.contains(":")) {
            return Optional.empty();
        }
        try {
            Object found = names.lookUp(name.strip());
            return (found instanceof ParleyQueue && !wants("Topic"))
                            || (found instanceof ParleyTopic && !wants("Queue"))
                    ? Optional.of((Destination) found)
                    : Optional.empty();
        } catch (NamingException notBound) {
            return Optional.empty();
        }
    }

    private boolean wants(String type) {
        return values.text("destinationType")
                .filter(given -> given.strip().matches("(?i)(.*\\.)?" + type))
                .isPresent();
    }

    private BrokerException unbound(String property, String name, NamingException cause) {
        return values.wrong(
                property,
                "is %s, which cannot be looked up: %s. Define it, or correct the name".formatted(name, cause));
    }

    static BrokerException refusal(NamedValues values, String property, String problem, JMSException cause) {
        return values.wrong(
                property, problem + " " + String.valueOf(cause.getMessage()).replaceFirst("\\.$", ""));
    }
}
