package dev.parley.amqp.client;

import dev.parley.amqp.message.Addresses;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.selector.JmsSelectors;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.proton.amqp.DescribedType;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.TerminusDurability;

/** The selector and the subscription that a receiving link's source stands for, by the AMQP JMS mapping. */
record SourceTerms(Selector selector, boolean noLocal) {
    private static final Set<Object> SELECTOR =
            Set.of(UnsignedLong.valueOf(0x0000468C00000004L), Symbol.valueOf("apache.org:selector-filter:string"));
    private static final Set<Object> NO_LOCAL =
            Set.of(UnsignedLong.valueOf(0x0000468C00000003L), Symbol.valueOf("apache.org:no-local-filter:list"));

    /** Several links of one connection share a subscription, so their names differ after this. */
    private static final String SUFFIX = "|";

    /** An unknown filter is refused, as the client would otherwise take messages that it has not asked for. */
    static SourceTerms of(Source source) throws InvalidSelectorException {
        String selector = null;
        boolean noLocal = false;
        Map<?, ?> filters = source.getFilter() == null ? Map.of() : source.getFilter();
        for (Map.Entry<?, ?> filter : filters.entrySet()) {
            if (filter.getValue() instanceof DescribedType given
                    && is(SELECTOR, given)
                    && given.getDescribed() instanceof String text
                    && selector == null) {
                selector = text;
            } else if (filter.getValue() instanceof DescribedType given && is(NO_LOCAL, given)) {
                noLocal = true;
            } else {
                throw new InvalidSelectorException(
                        "The filter '%s' is not supported. Give one JMS selector, as apache.org:selector-filter:string."
                                .formatted(filter.getKey()));
            }
        }
        return new SourceTerms(JmsSelectors.parse(selector), noLocal);
    }

    /** The durable subscription that a link with no source names. */
    static Subscription named(String linkName, ClientNames client) throws InvalidDestinationException {
        return new Subscription(
                linkName.contains(SUFFIX + "global") ? null : client.containerId(),
                withoutSuffix(linkName),
                true,
                false,
                null);
    }

    Subscription subscription(Source source, String linkName, ClientNames client) throws InvalidDestinationException {
        boolean shared = Addresses.has(source.getCapabilities(), "shared");
        boolean durable = source.getDurable() != null && source.getDurable() != TerminusDurability.NONE;
        if (shared) {
            return new Subscription(
                    Addresses.has(source.getCapabilities(), "global") ? null : client.containerId(),
                    withoutSuffix(linkName),
                    durable,
                    true,
                    null);
        }
        return durable
                ? new Subscription(
                        client.containerId(),
                        Subscription.requireName(linkName),
                        true,
                        false,
                        noLocal ? client.asClient() : null)
                : new Subscription(null, null, false, false, noLocal ? client.asConnection() : null);
    }

    private static boolean is(Set<Object> descriptors, DescribedType filter) {
        return filter.getDescriptor() != null && descriptors.contains(filter.getDescriptor());
    }

    private static String withoutSuffix(String linkName) throws InvalidDestinationException {
        int suffix = linkName.indexOf(SUFFIX);
        return Subscription.requireName(suffix < 0 ? linkName : linkName.substring(0, suffix));
    }
}
