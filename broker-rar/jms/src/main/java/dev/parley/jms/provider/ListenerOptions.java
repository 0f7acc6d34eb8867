package dev.parley.jms.provider;

import dev.parley.BrokerException;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.runtime.config.NamedValues;
import jakarta.jms.Destination;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The standard activation properties of a message-driven bean, parsed and checked without a broker. */
public record ListenerOptions(DestinationAddress address, Selector selector, Subscription subscription) {
    private static final String DESTINATION = "destination";
    private static final String TYPE = "destinationType";
    private static final Set<String> NAMES = Set.of(
            DESTINATION,
            TYPE,
            "messageSelector",
            "acknowledgeMode",
            "subscriptionDurability",
            "subscriptionName",
            "clientId",
            "shareSubscriptions");

    /**
     * The destination is a {@link Destination} or a name, and the rest is text. Null counts as not given.
     *
     * @throws BrokerException that names the property at fault
     */
    public static ListenerOptions parse(Map<String, ? extends @Nullable Object> properties) {
        Map<String, String> given = new HashMap<>();
        properties.forEach((name, value) -> given.put(name, Objects.toString(value, "")));
        NamedValues values = new NamedValues("activation property", NAMES, given);
        isOtherChoice(values, "acknowledgeMode", "Auto-acknowledge", "Dups-ok-acknowledge");
        DestinationAddress address = address(values, properties.get(DESTINATION));
        try {
            return new ListenerOptions(
                    address,
                    JmsSelectors.parse(values.text("messageSelector").orElse(null)),
                    subscription(values, address));
        } catch (InvalidSelectorException e) {
            throw refusal(values, "messageSelector", e);
        }
    }

    private static DestinationAddress address(NamedValues values, @Nullable Object given) {
        Optional<String> type =
                values.text(TYPE).map(name -> name.strip().replaceFirst("^(jakarta|javax)\\.jms\\.", ""));
        if (type.isPresent() && !type.get().matches("(?i)Queue|Topic")) {
            throw values.wrong(TYPE, "is '" + type.get() + "'. Give jakarta.jms.Queue or jakarta.jms.Topic");
        }
        boolean topic = type.filter("Topic"::equalsIgnoreCase).isPresent();
        try {
            String name = given instanceof Destination object
                    ? Destinations.nameOf(object)
                    : values.text(DESTINATION)
                            .orElseThrow(() -> values.wrong(DESTINATION, "is not set. Give it, or destinationLookup"));
            DestinationAddress address = given instanceof Destination resolved
                    ? DestinationAddress.of(resolved)
                    : topic ? DestinationAddress.ofTopic(name) : DestinationAddress.ofQueue(name);
            if (type.isPresent() && address.isTopic() != topic) {
                throw values.wrong(TYPE, "is " + type.get() + ", but '" + name + "' is not one");
            }
            if (!Set.of(
                            DestinationAddress.Kind.SERVICE,
                            DestinationAddress.Kind.BROKER_QUEUE,
                            DestinationAddress.Kind.TOPIC)
                    .contains(address.kind())) {
                throw values.wrong(
                        DESTINATION,
                        "is '" + name + "', which a bean cannot listen to. Give a service, a broker-queue: or a topic");
            }
            return address;
        } catch (JMSException e) {
            throw refusal(values, DESTINATION, e);
        }
    }

    private static Subscription subscription(NamedValues values, DestinationAddress address) {
        boolean durable = isOtherChoice(values, "subscriptionDurability", "NonDurable", "Durable") && address.isTopic();
        String clientId = values.text("clientId").orElse(null);
        // Artemis ignores shareSubscriptions on a subscription that is not durable, so such a bean may give no name.
        boolean sharing = values.flag("shareSubscriptions", false)
                && address.isTopic()
                && (durable || values.text("subscriptionName").isPresent());
        // Without a client id, only a shared subscription can be durable.
        boolean shared = sharing || (durable && clientId == null);
        String name = durable || shared
                ? values.text("subscriptionName")
                        .orElseThrow(
                                () -> values.wrong("subscriptionName", "is not set. A durable subscription needs one"))
                : null;
        return new Subscription(clientId, name, durable, shared, null);
    }

    /** Reads a property that has two valid values. Returns false for the default, and true for the other. */
    private static boolean isOtherChoice(NamedValues values, String name, String byDefault, String other) {
        String value = values.text(name).orElse(byDefault).strip();
        if (!isSpelling(value, byDefault) && !isSpelling(value, other)) {
            throw values.wrong(name, "is '%s'. Give %s or %s".formatted(value, byDefault, other));
        }
        return isSpelling(value, other);
    }

    /** Artemis also takes a constant's name, such as AUTO_ACKNOWLEDGE for Auto-acknowledge. */
    private static boolean isSpelling(String value, String choice) {
        return value.replaceAll("[-_]", "").equalsIgnoreCase(choice.replace("-", ""));
    }

    private static BrokerException refusal(NamedValues values, String name, JMSException cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                values.wrong(name, "is refused").getMessage() + " " + cause.getMessage(),
                cause);
    }
}
