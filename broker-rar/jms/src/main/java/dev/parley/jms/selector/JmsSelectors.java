package dev.parley.jms.selector;

import dev.parley.BrokerException;
import dev.parley.engine.selector.Selector;
import jakarta.jms.InvalidSelectorException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses the selectors that applications give through JMS. */
public final class JmsSelectors {

    /** The header fields that a selector of Artemis can name, and what to select by instead. */
    private static final Map<String, String> ARTEMIS_FIELDS = Map.of(
            "AMQPriority", "JMSPriority",
            "AMQExpiration", "JMSExpiration",
            "AMQDurable", "JMSDeliveryMode",
            "AMQTimestamp", "JMSTimestamp",
            "AMQUserID", "JMSMessageID",
            "AMQGroupID", "JMSXGroupID",
            "AMQAddress", "a property that the sender sets",
            "AMQSize", "a property that the sender sets");

    private JmsSelectors() {}

    /** Null or blank selects everything. */
    public static Selector parse(@Nullable String text) throws InvalidSelectorException {
        try {
            return withoutArtemisFields(Selector.parse(text));
        } catch (BrokerException e) {
            InvalidSelectorException invalid = new InvalidSelectorException(e.getMessage());
            invalid.initCause(e);
            throw invalid;
        }
    }

    private static Selector withoutArtemisFields(Selector selector) throws InvalidSelectorException {
        for (Map.Entry<String, String> field : ARTEMIS_FIELDS.entrySet()) {
            Optional<Integer> position = selector.positionOf(field.getKey());
            if (position.isPresent()) {
                throw new InvalidSelectorException(
                        "The selector names %s at position %d, a field that only Artemis has. Use %s."
                                .formatted(field.getKey(), position.get(), field.getValue()));
            }
        }
        return selector;
    }
}
