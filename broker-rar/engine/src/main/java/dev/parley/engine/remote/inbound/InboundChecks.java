package dev.parley.engine.remote.inbound;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.node.Limits;
import dev.parley.engine.remote.wire.Fragment;
import java.util.Optional;

/** The checks of SEND, made again for a message from another broker, whose definitions may differ. */
public record InboundChecks(Limits limits, BodyValidation validation) {

    /** The checks that need only one fragment of the message. */
    Optional<DialogError> before(Catalog catalog, ConversationEndpoint.Terms sender, Fragment fragment) {
        String name = fragment.type();
        int bodySize = fragment.size() - fragment.envelopeSize();
        if (bodySize > limits.maxBodySize()) {
            return refusal(
                    -ErrorNumber.TOO_LARGE,
                    "A body has %d bytes, and the receiving broker takes bodies of %d. Send it in parts, or raise parley.maxBodySize there."
                            .formatted(bodySize, limits.maxBodySize()));
        }
        if (fragment.envelopeSize() > Content.MAX_ENVELOPE_SIZE) {
            return refusal(
                    -ErrorNumber.TOO_LARGE,
                    "The headers of a message take %d bytes, and the limit is %d. Put large values in the body."
                            .formatted(fragment.envelopeSize(), Content.MAX_ENVELOPE_SIZE));
        }
        if (name == null) {
            return Optional.empty();
        }
        MessageType type = catalog.messageTypes().find(name).orElse(null);
        if (type == null) {
            return refusal(
                    -ErrorNumber.NO_SUCH_MESSAGE_TYPE,
                    "The receiving broker has no message type '%s'.%s Define it alike on both brokers."
                            .formatted(name, catalog.messageTypes().spellingHint(name)));
        }
        Contract contract = catalog.contracts().get(sender.contract());
        if (contract.allows(type, sender.initiator())) {
            return Optional.empty();
        }
        int wrongSide = sender.initiator() ? -ErrorNumber.ARRIVED_FROM_INITIATOR : -ErrorNumber.ARRIVED_FROM_TARGET;
        return refusal(
                contract.messageTypes().containsKey(type.id()) ? wrongSide : -ErrorNumber.ARRIVED_OUTSIDE_CONTRACT,
                "On the receiving broker, contract '%s' does not let the %s send '%s'. Define it alike on both brokers."
                        .formatted(contract.name(), sender.initiator() ? "initiator" : "target", name));
    }

    /** The checks that need the whole message. */
    Optional<DialogError> after(Catalog catalog, ConversationEndpoint.Terms sender, Content arrived, Message message) {
        return ofEnvelope(arrived).or(() -> Admission.rejection(validation, catalog, sender, message));
    }

    /** Headers that cannot be read would fail every RECEIVE of their message. */
    private static Optional<DialogError> ofEnvelope(Content content) {
        try {
            Envelope.of(content);
            return Optional.empty();
        } catch (BrokerException e) {
            return refusal(
                    -ErrorNumber.MALFORMED_HEADERS,
                    "The headers of a message are malformed. The sending broker does not follow the protocol.");
        }
    }

    private static Optional<DialogError> refusal(int code, String description) {
        return Optional.of(new DialogError(code, description));
    }
}
